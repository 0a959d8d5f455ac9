import type { MenuItem } from "./command";

const encodings = [
  "UTF-8",
  "Windows-1252",
  "Windows-1250",
  "Windows-1251",
  "GBK",
  "GB18030",
  "Big5",
  "Shift_JIS",
  "EUC-JP",
  "EUC-KR",
];

export const encodingItems = (choose: (name: string) => void, ...more: string[]): MenuItem[] =>
  [...encodings, ...more].map((name) => ({ id: `encoding.${name}`, label: name, run: () => choose(name) }));
