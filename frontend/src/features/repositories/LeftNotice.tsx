import { useSession } from "../../api/call";
import { say } from "../../locales/i18n";
import { DismissButton, Notice } from "../../ui/Feedback";

/** Says why the window has moved to another worktree by itself. */
export function LeftNotice() {
  const cause = useSession((session) => session.launchError);
  if (!cause) return null;
  const dismiss = <DismissButton onClick={() => useSession.setState({ launchError: undefined })} />;
  return (
    <div role="status">
      <Notice tone="warning" action={dismiss}>
        {say(cause.message)}
      </Notice>
    </div>
  );
}
