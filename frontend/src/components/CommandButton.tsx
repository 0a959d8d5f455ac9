import type { ComponentProps } from "react";
import { useCommand } from "../commands/useCommand";
import { Button, IconButton } from "../ui/Button";

/** A button for a command of the table. While that is disabled, its tooltip says why. */
export function CommandButton({ command, ...props }: { command: string } & ComponentProps<typeof Button>) {
  const { whyDisabled, run } = useCommand(command);
  return <Button whyDisabled={whyDisabled} onClick={() => run()} {...props} />;
}

export function CommandIconButton({ command, ...props }: { command: string } & ComponentProps<typeof IconButton>) {
  const { whyDisabled, run } = useCommand(command);
  return <IconButton whyDisabled={whyDisabled} onClick={() => run()} {...props} />;
}
