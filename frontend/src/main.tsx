import { QueryClientProvider } from "@tanstack/react-query";
import { LucideProvider } from "lucide-react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./styles/base.css";
import "./locales/i18n";
import { cache } from "./api/cache";
import { launch } from "./api/repositories";
import { App } from "./shell/App";
import { guardNavigation } from "./shell/guardNavigation";
import { revealClippedText } from "./shell/revealClippedText";

guardNavigation();
revealClippedText();
void launch();

createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <LucideProvider size={15} strokeWidth={1.8}>
        <App />
      </LucideProvider>
    </QueryClientProvider>
  </StrictMode>,
);
