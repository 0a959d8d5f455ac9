import { FolderGit2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Compared, DiffFile } from "../api/types";
import { open } from "../commands/repositoryList";
import { Button } from "../ui/Button";
import styles from "./SubmoduleMove.module.css";

interface Props {
  pointer: NonNullable<DiffFile["pointer"]>;
  submodule: NonNullable<Compared["submodule"]>;
}

/** The commits that a submodule gains and loses. */
export function SubmoduleMove({ pointer, submodule: { folder, added, removed } }: Props) {
  const { t } = useTranslation();
  const ends = [pointer.old, pointer.new].map((id) => id.slice(0, 7) || t("diff.nothing"));
  const lists = [
    { commits: added, sign: "+", label: t("diff.submoduleGains") },
    { commits: removed, sign: "−", label: t("diff.submoduleLoses") },
  ];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div className={`stack ${styles.move}`} tabIndex={0}>
      <div className="row">
        <FolderGit2 className="muted" />
        <h3 className="strong">{t("diff.submodule")}</h3>
        <p className="fill muted">
          {ends.join(" → ")} {pointer.dirty && t("diff.submoduleDirty")}
        </p>
        <Button onClick={() => open(folder)}>{t("diff.openSubmodule")}</Button>
      </div>
      {lists
        .filter(({ commits }) => commits.length > 0)
        .map(({ commits, sign, label }) => (
          <ul key={sign} aria-label={label}>
            {commits.map(({ id, subject, author }) => (
              <li key={id} className="row selectable" data-sign={sign}>
                <code>
                  {sign} {id.slice(0, 7)}
                </code>
                <span className="fill">{subject}</span>
                <span className="muted small">{author}</span>
              </li>
            ))}
          </ul>
        ))}
    </div>
  );
}
