import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { isWebAddress } from "../../api/desktop";
import styles from "./Markdown.module.css";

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
};

const plugins = [remarkGfm];

/** A model's words. HTML in them is shown as text. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className={`selectable ${styles.markdown}`}>
      <ReactMarkdown remarkPlugins={plugins} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
