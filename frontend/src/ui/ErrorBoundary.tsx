import { Component, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Button } from "./Button";
import { CopyButton } from "./CopyButton";
import { Notice, Output, Placeholder } from "./Feedback";

interface Props {
  /** Called before the children are drawn again, to clear what may have made them fail. */
  onRetry?: () => void;
  children: ReactNode;
}

interface State {
  report?: string;
}

/** Keeps a failure to draw inside one part of the window. React would otherwise blank all of it. */
export class ErrorBoundary extends Component<Props, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    // WebKit's stack lacks the message.
    return { report: error instanceof Error ? `${error}\n${error.stack}` : String(error) };
  }

  retry = () => {
    this.props.onRetry?.();
    this.setState({ report: undefined });
  };

  override render() {
    const { report } = this.state;
    return report === undefined ? this.props.children : <Failure report={report} onRetry={this.retry} />;
  }
}

function Failure({ report, onRetry }: { report: string; onRetry: () => void }) {
  const { t } = useTranslation();
  return (
    <Placeholder>
      <Notice tone="error">
        {t("shell.cannotDraw")}
        <details>
          <summary>{t("shell.report")}</summary>
          <Output text={report} />
        </details>
      </Notice>
      <div className="row">
        <Button onClick={onRetry}>{t("common.retry")}</Button>
        <CopyButton text={report} />
      </div>
    </Placeholder>
  );
}
