import { QueryClientProvider } from "@tanstack/react-query";
import { LucideProvider } from "lucide-react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./styles/base.css";
import "./locales/i18n";
import { cache } from "./api/cache";
import { launch, onFolderGiven } from "./api/repositories";
import { loadStored } from "./api/stored";
import { open } from "./features/repositories/actions";
import { App } from "./shell/App";
import { guardDoubleClicks } from "./shell/guardDoubleClicks";
import { guardNavigation } from "./shell/guardNavigation";
import { revealClippedText } from "./shell/revealClippedText";
import { loadFonts } from "./styles/fonts";
import { attempt } from "./ui/activity";
import { ErrorBoundary } from "./ui/ErrorBoundary";
import { expireChecks } from "./ui/expireChecks";

expireChecks();
guardDoubleClicks();
guardNavigation();
revealClippedText();
onFolderGiven(open);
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
