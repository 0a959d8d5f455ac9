import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { copyText } from "../api/desktop";
import { Button, IconButton } from "./Button";

export function CopyButton({ text, iconOnly }: { text: string; iconOnly?: boolean }) {
  const { t } = useTranslation();
  const [copied, setCopied] = useState<string>();
  const isCopied = copied === text;
  const Icon = isCopied ? Check : Copy;
  const label = t(isCopied ? "common.copied" : "common.copy");
  const handlers = {
    onClick: () => copyText(text).then(() => setCopied(text)),
    onPointerLeave: () => setCopied(undefined),
  };
  return iconOnly ? (
    <IconButton label={label} {...handlers}>
      <Icon size={14} />
    </IconButton>
  ) : (
    <Button {...handlers}>
      <Icon size={14} />
      {label}
    </Button>
  );
}
