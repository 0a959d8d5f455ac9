import interRanges from "@fontsource-variable/inter/unicode.json";
import monoRanges from "@fontsource-variable/jetbrains-mono/unicode.json";

const urls = import.meta.glob<string>("./*/files/*-wght-normal.woff2", {
  base: "/node_modules/@fontsource-variable",
  eager: true,
  import: "default",
});

const families = [
  { id: "inter", name: "Inter Variable", weight: "100 900", ranges: interRanges },
  { id: "jetbrains-mono", name: "JetBrains Mono Variable", weight: "100 800", ranges: monoRanges },
];

/**
 * Declares the fonts, and resolves when the one that the first screen needs has come. They are in no style sheet:
 * WebKitGTK would leak a copy of them each time that a sheet is added, as one is for every dialog.
 */
export function loadFonts() {
  for (const { id, name, weight, ranges } of families) {
    for (const [subset, unicodeRange] of Object.entries(ranges)) {
      const url = urls[`./${id}/files/${id}-${subset}-wght-normal.woff2`];
      document.fonts.add(new FontFace(name, `url(${url})`, { weight, unicodeRange, display: "swap" }));
    }
  }
  return document.fonts.load('1em "Inter Variable"');
}
