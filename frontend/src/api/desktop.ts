import { Set as SetMenus } from "../../wailsjs/go/app/Menus";
import { BrowserOpenURL, ClipboardSetText, EventsOn, Quit, WindowSetTitle } from "../../wailsjs/runtime/runtime";
import type { NativeMenu } from "./types";

export const copyText = (text: string) => ClipboardSetText(text);
export const setWindowTitle = WindowSetTitle;

export const isWebAddress = (url: string) => /^https?:\/\//i.test(url);

/** Opens a web page in the user's browser. Any other scheme could start a program. */
export function openWebPage(url: string) {
  if (isWebAddress(url)) BrowserOpenURL(url);
}

export const isMac = navigator.platform.startsWith("Mac");
export const quit = Quit;

/** Fills a Mac's menu bar, and returns what stops `choose` from being called with an item's id. */
export function setMenuBar(menus: NativeMenu[], choose: (id: string) => void) {
  void SetMenus(menus);
  return EventsOn("command", choose);
}
