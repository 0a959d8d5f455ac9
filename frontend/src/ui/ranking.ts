const wordsOf = (text: string) => text.split(/[^\p{L}\p{N}]+/u).filter(Boolean);

/**
 * How well a name answers what was typed, from 1 for the name itself down to 0 for no match. Every typed word must be
 * in the name or its hint, because looser matching finds "Discard" for "diff".
 */
export function rank(typed: string, name: string, hint = "") {
  const wanted = typed.trim().toLowerCase();
  if (wanted === "") return 1;
  const text = name.toLowerCase();
  const parts = wanted.split(/\s+/);
  if (!parts.every((part) => `${text} ${hint.toLowerCase()}`.includes(part))) return 0;

  const words = wordsOf(text);
  const fromBestToWorst = [
    name === typed.trim(),
    text.replace(/…$/, "") === wanted,
    text.endsWith(`/${wanted}`),
    text.startsWith(wanted),
    parts.every((part) => words.includes(part)),
    parts.every((part) => words.some((word) => word.startsWith(part))),
    parts.every((part) => text.includes(part)),
    true,
  ];
  return 1 - fromBestToWorst.indexOf(true) / fromBestToWorst.length;
}

/** The items that match, the best first. Those that match equally well keep their order. */
export function ranked<Item extends { name: string; hint?: string }>(items: Item[], typed: string) {
  return items
    .map((item) => ({ item, score: rank(typed, item.name, item.hint) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}
