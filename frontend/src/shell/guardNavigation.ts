import { openWebPage } from "../api/desktop";

const closest = (event: Event, selector: string) =>
  event.target instanceof Element ? event.target.closest(selector) : null;

/** Keeps the web view from acting as a browser, where a link or a dropped file would replace the app. */
export function guardNavigation() {
  for (const click of ["click", "auxclick"] as const) {
    addEventListener(click, (event) => {
      const link = closest(event, "a");
      if (!link) return;
      event.preventDefault();
      if (event.button <= 1) openWebPage(link.getAttribute("href") ?? "");
    });
  }
  // WebKit goes by dragenter alone when the last move was onto a new element.
  for (const drag of ["dragenter", "dragover", "drop"] as const) {
    addEventListener(drag, (event) => event.preventDefault());
  }
  // The web view's own menu is wanted for cut, copy and paste. Elsewhere it offers Back and Reload.
  addEventListener("contextmenu", (event) => {
    const isOnText = closest(event, "input, textarea") || getSelection()?.isCollapsed === false;
    if (!isOnText || closest(event, "a")) event.preventDefault();
  });
}
