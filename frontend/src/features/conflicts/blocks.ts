import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import type { ConflictBlock, ConflictPart } from "../../api/types";

export type Pick = "ours" | "theirs" | "both";

/**
 * In the editor, an unresolved block is one line that holds a token, drawn as both sides. So no marker can be mistaken
 * for text or saved by accident, and the editor's own undo brings a block back.
 */
export const nonce = Math.random().toFixed(16).slice(2);
const tokens = new RegExp(`⟦${nonce} (\\d+)⟧`, "g");

export const documentOf = (parts: ConflictPart[]) =>
  parts.map((part, index) => (part.block ? `⟦${nonce} ${index}⟧\n` : part.text)).join("");

export interface OpenBlock {
  /** Its position among the file's parts. */
  part: number;
  from: number;
  to: number;
}

const findBlocks = (state: EditorState): OpenBlock[] =>
  [...state.doc.toString().matchAll(tokens)].map((match) => ({
    part: Number(match[1]),
    from: match.index,
    to: match.index + match[0].length,
  }));

export const openBlocks = StateField.define({
  create: findBlocks,
  update: (blocks, change) => (change.docChanged ? findBlocks(change.state) : blocks),
});

/** The block at or after the cursor, or else the first. */
export function currentBlock(state: EditorState): OpenBlock | undefined {
  const blocks = state.field(openBlocks);
  return blocks.find((block) => block.to >= state.selection.main.head) ?? blocks[0];
}

function reveal(view: EditorView, block: OpenBlock | undefined) {
  if (!block) return;
  view.dispatch({ selection: { anchor: block.from }, effects: EditorView.scrollIntoView(block.from, { y: "center" }) });
}

export function moveBy(view: EditorView, steps: number) {
  const blocks = view.state.field(openBlocks);
  const current = currentBlock(view.state);
  if (current) reveal(view, blocks.at((blocks.indexOf(current) + steps) % blocks.length));
}

/** A side that ends its file may have no final line feed, and needs one before more text. */
const terminated = (text: string) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);

function textOf({ ours, theirs }: ConflictBlock, pick: Pick): string {
  switch (pick) {
    case "ours":
      return ours;
    case "theirs":
      return theirs;
    case "both":
      return theirs ? terminated(ours) + theirs : ours;
  }
}

/** Settles a block, by default the current one, with one side or both. */
export function take(view: EditorView, parts: ConflictPart[], pick: Pick, part = currentBlock(view.state)?.part ?? -1) {
  const block = parts[part]?.block;
  if (block) settle(view, part, textOf(block, pick));
}

/**
 * The change that puts a text in a block's place. A block is drawn on lines of its own even after an edit has left other
 * text on its token's line, so the text gets lines of its own too.
 */
function replacement(state: EditorState, open: OpenBlock, text: string) {
  const startsLine = state.doc.lineAt(open.from).from === open.from;
  const hasLineFeed = state.sliceDoc(open.to, open.to + 1) === "\n";
  const to = hasLineFeed ? open.to + 1 : open.to;
  const lines = to < state.doc.length ? terminated(text) : text;
  return { from: open.from, to, insert: startsLine ? lines : `\n${lines}` };
}

/** Replaces a block with a text, and goes on to the next. */
export function settle(view: EditorView, part: number, text: string) {
  const open = view.state.field(openBlocks).find((block) => block.part === part);
  if (!open) return;
  view.dispatch({
    changes: replacement(view.state, open, text),
    selection: { anchor: open.from },
    userEvent: "input.take",
  });
  reveal(view, currentBlock(view.state));
  view.focus();
}

/** The words on a block's buttons. */
export type PickLabels = Record<Pick, string>;

/** A draft outlasts its labels: the language can change, and git names the other side only after it has merged. */
export const setLabels = StateEffect.define<PickLabels>();
const labels = StateField.define<PickLabels>({
  create: () => ({ ours: "", theirs: "", both: "" }),
  update: (old, change) => change.effects.find((effect) => effect.is(setLabels))?.value ?? old,
});

class BlockWidget extends WidgetType {
  constructor(
    readonly parts: ConflictPart[],
    readonly part: number,
    readonly labels: PickLabels,
    readonly isCurrent: boolean,
  ) {
    super();
  }

  override eq(other: BlockWidget) {
    return other.part === this.part && other.labels === this.labels && other.isCurrent === this.isCurrent;
  }

  toDOM(view: EditorView) {
    const element = (tag: string, properties: object, ...children: Node[]) => {
      const made = Object.assign(document.createElement(tag), properties);
      made.append(...children);
      return made;
    };
    const button = (pick: Pick) =>
      element("button", { textContent: this.labels[pick], onclick: () => take(view, this.parts, pick, this.part) });
    const side = (pick: "ours" | "theirs", ...more: Node[]) =>
      element(
        "div",
        { className: `side-${pick}` },
        element("header", {}, button(pick), ...more),
        element("pre", { textContent: this.parts[this.part]?.block?.[pick] }),
      );
    const className = this.isCurrent ? "conflict-block current" : "conflict-block";
    return element("div", { className }, side("ours"), side("theirs", button("both")));
  }
}

export function blockWidgets(parts: ConflictPart[]): Extension {
  const decorate = (state: EditorState) => {
    const current = currentBlock(state);
    return Decoration.set(
      state.field(openBlocks).map((block) => {
        const widget = new BlockWidget(parts, block.part, state.field(labels), block === current);
        return Decoration.replace({ widget, block: true }).range(block.from, block.to);
      }),
    );
  };
  return [
    openBlocks,
    labels,
    EditorView.decorations.compute([openBlocks, labels, "selection"], decorate),
    EditorView.atomicRanges.of((view) => decorate(view.state)),
  ];
}
