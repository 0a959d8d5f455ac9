import { t } from "i18next";
import { chooseRepository, openRepository } from "../../api/repositories";
import { attempt } from "../../ui/activity";

export const open = (path: string) => attempt(t("welcome.opening"), (signal) => openRepository(path, signal));

export const browse = () => attempt(t("welcome.opening"), () => chooseRepository(t("welcome.chooseFolder")));
