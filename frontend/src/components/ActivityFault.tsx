import type { Fault } from "../api/types";
import { dismissFault, useActivity } from "../state/activity";
import { DismissButton } from "../ui/Feedback";
import { FaultNotice } from "./FaultNotice";

/** The failure of work that has no form of its own, unless it is the one given. */
export function ActivityFault({ except }: { except?: Fault }) {
  const fault = useActivity((activity) => activity.fault);
  if (!fault || fault === except) return null;
  return <FaultNotice fault={fault} action={<DismissButton onClick={dismissFault} />} />;
}
