import { QueryClientProvider } from "@tanstack/react-query";
import { LucideProvider } from "lucide-react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./styles/base.css";
import "./locales/i18n";
import { cache } from "./api/cache";
import { launch, onFolderGiven, openBehind } from "./api/repositories";
import { loadStored } from "./api/stored";
import { open } from "./commands/repositoryList";
import { hasDialogEdits } from "./components/Dialog";
import { App } from "./shell/App";
import { guardDoubleClicks } from "./shell/guardDoubleClicks";
import { guardNavigation } from "./shell/guardNavigation";
import { revealClippedText } from "./shell/revealClippedText";
import { attempt } from "./state/activity";
import { expireChecks } from "./state/expireChecks";
import { hasWaitingForm } from "./state/form";
import { loadFonts } from "./styles/fonts";
import { ErrorBoundary } from "./ui/ErrorBoundary";

expireChecks();
guardDoubleClicks();
guardNavigation();
revealClippedText();
// Leaving a repository closes its dialogs, so the folder then waits in a tab.
onFolderGiven((path) => (hasDialogEdits() || hasWaitingForm() ? openBehind(path) : open(path)));
// Text that is laid out before its font has come is laid out again.
void launch(Promise.allSettled([attempt("", loadStored), loadFonts()]));

createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <LucideProvider size={15} strokeWidth={1.8}>
        <ErrorBoundary onRetry={() => location.reload()}>
          <App />
        </ErrorBoundary>
      </LucideProvider>
    </QueryClientProvider>
  </StrictMode>,
);
