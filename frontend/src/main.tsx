import { QueryClientProvider } from "@tanstack/react-query";
import { LucideProvider } from "lucide-react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./styles/base.css";
import "./locales/i18n";
import { cache } from "./api/cache";
import { readStatus } from "./api/changes";
import { readFirstPage } from "./api/history";
import { launch, onFolderGiven } from "./api/repositories";
import { loadStored } from "./api/stored";
import { open } from "./features/repositories/actions";
import { App } from "./shell/App";
import { guardNavigation } from "./shell/guardNavigation";
import { revealClippedText } from "./shell/revealClippedText";
import { attempt } from "./ui/activity";
import { useLayout } from "./ui/layout";

guardNavigation();
revealClippedText();
onFolderGiven(open);
const readAhead = () => Promise.allSettled([readFirstPage(useLayout.getState().onlyHead), readStatus()]);
void attempt("", loadStored).then(() => launch(readAhead));

createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <LucideProvider size={15} strokeWidth={1.8}>
        <App />
      </LucideProvider>
    </QueryClientProvider>
  </StrictMode>,
);
