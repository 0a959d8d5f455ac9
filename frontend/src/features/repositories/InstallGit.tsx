import { useState } from "react";
import { useTranslation } from "react-i18next";
import { openWebPage } from "../../api/desktop";
import { findGitAgain } from "../../api/installation";
import type { GitProblem } from "../../api/types";
import { FaultNotice } from "../../components/FaultNotice";
import { Button } from "../../ui/Button";
import { Snippet } from "../../ui/Snippet";
import styles from "./Welcome.module.css";

const downloads = "https://git-scm.com/downloads";

function Ways({ system }: { system: string }) {
  const { t } = useTranslation();
  switch (system) {
    case "windows":
      return <Snippet label={t("installGit.winget")} text="winget install --exact --id Git.Git" />;
    case "darwin":
      return (
        <>
          <Snippet label={t("installGit.apple")} text="xcode-select --install" />
          <Snippet label={t("installGit.homebrew")} text="brew install git" />
        </>
      );
    default:
      return (
        <>
          <Snippet label={t("installGit.debian")} text="sudo apt install git" />
          <Snippet label={t("installGit.fedora")} text="sudo dnf install git" />
          <Snippet
            label={t("installGit.oldUbuntu")}
            text={"sudo add-apt-repository ppa:git-core/ppa\nsudo apt install git"}
          />
        </>
      );
  }
}

/** Takes the place of all else while there is no git that Belay can work with. */
export function InstallGit({ problem }: { problem: GitProblem }) {
  const { t } = useTranslation();
  const [search, setSearch] = useState<"running" | "ended">();

  async function checkAgain() {
    setSearch("running");
    await findGitAgain().finally(() => setSearch("ended"));
  }

  return (
    <main className={styles.welcome}>
      <div className="stack">
        <h1>{t("installGit.title")}</h1>
        {problem.cause && <FaultNotice fault={problem.cause} />}
        <Ways system={problem.system} />
        <div className="row">
          <Button look="primary" disabled={search === "running"} onClick={checkAgain}>
            {t("installGit.checkAgain")}
          </Button>
          <Button onClick={() => openWebPage(downloads)}>{t("installGit.otherWays")}</Button>
          <span className="muted" role="status">
            {search === "ended" && t("installGit.stillNone")}
          </span>
        </div>
      </div>
    </main>
  );
}
