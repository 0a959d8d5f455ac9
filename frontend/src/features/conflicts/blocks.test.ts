import { history, undo } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { describe, expect, test } from "vitest";
import { blockWidgets, currentBlock, documentOf, moveBy, openBlocks, setLabels, settle, take } from "./blocks";

const text = (text) => ({ text });
const block = (ours, theirs) => ({ text: "", block: { ours, theirs } });

/** A real editor's state, with as much of a view as works without a page. */
class Editor {
  constructor(readonly parts) {
    const extensions = [EditorState.lineSeparator.of("\n"), history(), blockWidgets(parts)];
    this.state = EditorState.create({ doc: documentOf(parts), extensions });
  }

  dispatch = (change) => {
    this.state = this.state.update(change).state;
  };

  focus() {}

  take(pick, part?) {
    take(this, this.parts, pick, part);
  }

  edit(from, to, insert = "") {
    this.dispatch({ changes: { from, to, insert } });
  }

  placeOf(part) {
    return this.state.field(openBlocks).find((open) => open.part === part);
  }

  get result() {
    return this.state.doc.toString();
  }

  get openParts() {
    return this.state.field(openBlocks).map((open) => open.part);
  }

  get currentPart() {
    return currentBlock(this.state)?.part;
  }

  get widgets() {
    const [decorations] = this.state.facet(EditorView.decorations);
    const widgets = [];
    decorations.between(0, this.state.doc.length, (_from, _to, { spec }) => void widgets.push(spec.widget));
    return widgets;
  }
}

const oneBlock = (ours = "ours\n", theirs = "theirs\n") =>
  new Editor([text("before\n"), block(ours, theirs), text("after\n")]);
const endingIn = (ours, theirs) => new Editor([text("before\n"), block(ours, theirs)]);
const threeBlocks = () =>
  new Editor([block("a\n", "A\n"), text("-\n"), block("b\n", "B\n"), text("-\n"), block("c\n", "C\n")]);

describe("taking a side", () => {
  test.each([
    ["ours", "1\n2\n", "3\n", "1\n2\n"],
    ["theirs", "1\n2\n", "3\n", "3\n"],
    ["both", "1\n2\n", "3\n", "1\n2\n3\n"],
    ["ours", "", "3\n", ""],
    ["theirs", "1\n", "", ""],
    ["both", "", "3\n", "3\n"],
    ["both", "1\n", "", "1\n"],
    ["ours", "\n", "3\n", "\n"],
    ["both", "1\r\n", "a\rb\r\n", "1\r\na\rb\r\n"],
  ])("%s of %j and %j puts %j in the block's place", (pick, ours, theirs, taken) => {
    const editor = oneBlock(ours, theirs);
    editor.take(pick);
    expect(editor.result).toBe(`before\n${taken}after\n`);
    expect(editor.openParts).toEqual([]);
  });

  test.each([
    ["ours", "1", "2\n", "1"],
    ["theirs", "1", "2\n", "2\n"],
    ["both", "1", "2\n", "1\n2\n"],
    ["both", "1\n", "2", "1\n2"],
    ["both", "1", "2", "1\n2"],
    ["both", "1", "", "1"],
    ["both", "", "2", "2"],
    ["ours", "", "2", ""],
  ])("%s of %j and %j ends the file with %j", (pick, ours, theirs, taken) => {
    const editor = endingIn(ours, theirs);
    editor.take(pick);
    expect(editor.result).toBe(`before\n${taken}`);
  });

  test("can leave the file empty", () => {
    const editor = new Editor([block("", "theirs\n")]);
    editor.take("ours");
    expect(editor.result).toBe("");
  });

  test("settles blocks that touch in any order", () => {
    const editor = new Editor([block("a\n", "A\n"), block("b\n", ""), block("c\n", "C\n")]);
    editor.take("theirs", 2);
    editor.take("theirs", 1);
    editor.take("ours", 0);
    expect(editor.result).toBe("a\nC\n");
  });

  test("does nothing to a block that is settled, to plain text, or when no block is left", () => {
    const editor = oneBlock();
    editor.take("ours", 0);
    expect(editor.openParts).toEqual([1]);
    editor.take("ours", 1);
    editor.take("theirs", 1);
    editor.take("theirs");
    expect(editor.result).toBe("before\nours\nafter\n");
  });

  test("is undone one block at a time", () => {
    const editor = threeBlocks();
    const untouched = editor.result;
    editor.take("ours");
    editor.take("ours");
    undo(editor);
    expect(editor.openParts).toEqual([2, 4]);
    undo(editor);
    expect(editor.result).toBe(untouched);
  });
});

test("text that looks like a marker or a token is only text", () => {
  const lookalike = "<<<<<<< ours\n=======\n>>>>>>> theirs\n⟦1234 1⟧\n";
  const editor = new Editor([text(lookalike), block(lookalike, "")]);
  expect(editor.openParts).toEqual([1]);
  editor.take("ours");
  expect(editor.openParts).toEqual([]);
  expect(editor.result).toBe(lookalike + lookalike);
});

describe("editing around a block", () => {
  test("keeps the edits on both sides of it", () => {
    const editor = oneBlock();
    editor.edit(0, "before".length, "one\ntwo");
    editor.edit(editor.result.length, editor.result.length, "end\n");
    editor.take("theirs");
    expect(editor.result).toBe("one\ntwo\ntheirs\nafter\nend\n");
  });

  test("settles it if a deletion takes it whole, and undo opens it again", () => {
    const editor = oneBlock();
    const { from, to } = editor.placeOf(1);
    editor.edit(from - "ore\n".length, to + "\naf".length);
    expect(editor.result).toBe("befter\n");
    expect(editor.openParts).toEqual([]);
    undo(editor);
    expect(editor.openParts).toEqual([1]);
  });

  test("cannot stop inside it, since the cursor treats it as one character", () => {
    const editor = oneBlock();
    const [atomicRanges] = editor.state.facet(EditorView.atomicRanges);
    const { from, to } = atomicRanges(editor).iter();
    expect(editor.placeOf(1)).toMatchObject({ from, to });
  });

  test("lets it be cut and pasted elsewhere", () => {
    const editor = oneBlock();
    const { from, to } = editor.placeOf(1);
    const cut = editor.state.sliceDoc(from, to + 1);
    editor.edit(from, to + 1);
    editor.edit(0, 0, cut);
    editor.take("ours");
    expect(editor.result).toBe("ours\nbefore\nafter\n");
  });

  // A block is drawn on lines of its own even when its token shares a line with other text.
  describe.each([
    ["ours", "ours\n"],
    ["theirs", ""],
  ])("never runs the side %s, %j, into a line", (pick, taken) => {
    test("that was typed at its start", () => {
      const editor = oneBlock("ours\n", "");
      const { from } = editor.placeOf(1);
      editor.edit(from, from, "typed");
      editor.take(pick);
      expect(editor.result).toBe(`before\ntyped\n${taken}after\n`);
    });

    test("that was typed at its end", () => {
      const editor = oneBlock("ours\n", "");
      const { to } = editor.placeOf(1);
      editor.edit(to, to, "typed");
      editor.take(pick);
      expect(editor.result).toBe(`before\n${taken}typed\nafter\n`);
    });

    test("whose line feed was deleted", () => {
      const editor = oneBlock("ours\n", "");
      const { from, to } = editor.placeOf(1);
      editor.edit(to, to + 1);
      editor.edit(from - 1, from);
      editor.take(pick);
      expect(editor.result).toBe(`before\n${taken}after\n`);
    });
  });

  test("ends a side's last line once there is text after it", () => {
    const editor = endingIn("no line feed", "theirs\n");
    editor.edit(editor.result.length, editor.result.length, "typed\n");
    editor.take("ours");
    expect(editor.result).toBe("before\nno line feed\ntyped\n");
  });
});

test("a suggestion goes to its own block, wherever the cursor is", () => {
  const editor = threeBlocks();
  settle(editor, 2, "suggested\n");
  editor.take("ours", 0);
  editor.take("ours", 4);
  expect(editor.result).toBe("a\n-\nsuggested\n-\nc\n");
});

describe("the current block", () => {
  test("is the one at or after the cursor, or else the first", () => {
    const editor = threeBlocks();
    const currentAt = (anchor) => {
      editor.dispatch({ selection: { anchor } });
      return editor.currentPart;
    };
    const { from, to } = editor.placeOf(2);
    expect([from - 1, from, to, to + 1].map(currentAt)).toEqual([2, 2, 2, 4]);
    expect(currentAt(editor.result.length)).toBe(0);
  });

  test("moves round in both directions", () => {
    const editor = threeBlocks();
    const currentAfter = (steps) => {
      moveBy(editor, steps);
      return editor.currentPart;
    };
    expect([1, 1, 1, -1, -1, 0].map(currentAfter)).toEqual([2, 4, 0, 4, 2, 2]);
  });

  test("goes on to the next after one is settled, and round to those that were skipped", () => {
    const editor = threeBlocks();
    moveBy(editor, 1);
    editor.take("ours");
    expect(editor.currentPart).toBe(4);
    editor.take("theirs");
    expect(editor.currentPart).toBe(0);
    editor.take("both");
    moveBy(editor, 1);
    expect(editor.currentPart).toBeUndefined();
    expect(editor.result).toBe("a\nA\n-\nb\n-\nC\n");
  });
});

test("a block is drawn again only when its mark or its labels change", () => {
  const editor = threeBlocks();
  function redrawnBy(change) {
    const before = editor.widgets;
    change();
    return editor.widgets.map((widget, i) => !widget.eq(before[i]));
  }
  const labels = { ours: "Take main", theirs: "Take other", both: "Take both" };
  const { from } = editor.placeOf(2);
  expect(redrawnBy(() => editor.edit(from - 1, from - 1, "typed"))).toEqual([false, false, false]);
  expect(redrawnBy(() => moveBy(editor, 1))).toEqual([true, true, false]);
  expect(redrawnBy(() => editor.dispatch({ effects: setLabels.of(labels) }))).toEqual([true, true, true]);
});
