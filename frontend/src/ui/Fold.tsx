import { ChevronDown, ChevronRight } from "lucide-react";

/** The mark of a row that holds others. */
export function Fold({ isOpen, size = 14 }: { isOpen: boolean; size?: number }) {
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return <Chevron size={size} className="muted" />;
}
