/** Gives text a tooltip only while it is cut short. One that repeats what can be read is just in the way. */
export function revealClippedText() {
  addEventListener("mouseover", ({ target }) => {
    const text = target instanceof Element ? target.closest<HTMLElement>(".clip, .fill") : null;
    if (!text || text.closest("[title]") || text.scrollWidth <= text.clientWidth) return;
    text.title = text.textContent;
    for (const end of ["mouseleave", "mousedown"]) {
      text.addEventListener(end, () => text.removeAttribute("title"), { once: true });
    }
  });
}
