import { CopyButton } from "./CopyButton";
import { Output } from "./Feedback";

/** A command for the user to copy into a terminal. */
export function Snippet({ label, text }: { label: string; text: string }) {
  return (
    <>
      <p className="muted small">{label}</p>
      <div className="row">
        <div className="fill">
          <Output text={text} />
        </div>
        <CopyButton text={text} iconOnly />
      </div>
    </>
  );
}
