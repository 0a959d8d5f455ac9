import { BrowserOpenURL, ClipboardSetText, WindowSetTitle } from "../../wailsjs/runtime/runtime";

export const copyText = (text: string) => ClipboardSetText(text);
export const setWindowTitle = WindowSetTitle;

export const isWebAddress = (url: string) => /^https?:\/\//i.test(url);

/** Opens a web page in the user's browser. Any other scheme could start a program. */
export function openWebPage(url: string) {
  if (isWebAddress(url)) BrowserOpenURL(url);
}
