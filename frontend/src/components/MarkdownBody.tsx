import type { Root } from "mdast";
import { findAndReplace } from "mdast-util-find-and-replace";
import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { isWebAddress } from "../api/desktop";
import type { Link } from "../api/types";
import { revealCommit, revealFile } from "../state/selection";
import styles from "./Markdown.module.css";

export interface Props {
  text: string;
  /** The words in it that name a commit or a file. */
  links?: Link[];
}

const words = /[\w./-]*\w/g;

/** A model's words. HTML in them is shown as text. */
export default memo(function MarkdownBody({ text, links = [] }: Props) {
  const linkOf = (word: unknown) => links.find((link) => link.text === word);
  const asCode = () => (tree: Root) =>
    findAndReplace(tree, [words, (value: string) => Boolean(linkOf(value)) && { type: "inlineCode", value }], {
      ignore: "link",
    });
  const components: Components = {
    // Loading an image would send its address, and whatever a model put in it, to any server.
    img: ({ alt }) => alt,
    a: ({ href = "", children }) =>
      isWebAddress(href) ? (
        <a href={href} title={href}>
          {children}
        </a>
      ) : (
        children
      ),
    code: ({ children }) => {
      const link = linkOf(children);
      if (!link) return <code>{children}</code>;
      return (
        <button type="button" onClick={() => (link.commit ? revealCommit(link.commit) : revealFile(link.text))}>
          {children}
        </button>
      );
    },
  };
  return (
    <div className={`selectable ${styles.markdown}`}>
      <ReactMarkdown remarkPlugins={[remarkGfm, asCode]} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
