import { t } from "i18next";
import { connectForge, disconnectForge, knownBoard, refreshPulls } from "../api/pulls";
import type { Board } from "../api/types";
import { attempt } from "../state/activity";
import { askFor } from "../state/form";
import type { Command } from "../ui/command";

const kinds = { github: "GitHub", gitlab: "GitLab", gitea: "Gitea, Forgejo" };

export const hostOf = ({ url }: NonNullable<Board["place"]>) => new URL(url).host;

/** A host that Belay recognises needs only consent. */
export function askToConnect() {
  const place = knownBoard()?.place;
  const token = { label: t("pulls.token"), hint: t("pulls.tokenHint"), isSecret: true, optional: true };
  const server = [
    { label: t("pulls.address"), hint: t("pulls.addressHint") },
    { label: t("pulls.kind"), options: kinds, initial: "github" },
  ];
  askFor({
    title: place ? t("pulls.connectHost", { host: hostOf(place) }) : t("pulls.connect"),
    description: t("pulls.connectText"),
    questions: place ? [token] : [...server, token],
    button: t("pulls.connectButton"),
    submit(answers, _, signal) {
      const [address = "", kind = "", pasted = ""] = place ? [place.url, place.kind, ...answers] : answers;
      return connectForge(kind, address, pasted, signal);
    },
  });
}

export function forgeCommands(board: Board | undefined): Command[] {
  const { place, isConnected } = board ?? {};
  const whyDisabled = !isConnected && t("why.notConnected");
  return [
    {
      id: "forge.connect",
      label: `${place ? t("pulls.connectHost", { host: hostOf(place) }) : t("pulls.connect")}…`,
      run: askToConnect,
    },
    {
      id: "forge.refresh",
      label: t("pulls.refresh"),
      whyDisabled,
      run: () => attempt(t("common.loading"), (signal) => refreshPulls(signal)),
    },
    {
      id: "forge.disconnect",
      label: t("pulls.disconnect"),
      whyDisabled,
      run: () => place && attempt(t("settings.saving"), () => disconnectForge(place.url)),
    },
  ];
}
