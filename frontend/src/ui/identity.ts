import { useState } from "react";
import { create } from "zustand";
import { onLeaveRepository } from "../api/call";
import { usePlans } from "../api/plans";

/** The dialog has a state of its own, because it opens over any other that shows the error. */
export const useIdentityDialog = create(() => ({ isOpen: false }));

export const askForIdentity = () => useIdentityDialog.setState({ isOpen: true });

export const closeIdentityDialog = () => useIdentityDialog.setState({ isOpen: false });

onLeaveRepository(closeIdentityDialog);

/** Whether a name and an email have been saved since the component first appeared. */
export function useIdentityWasSaved() {
  const latest = usePlans(({ byId }) =>
    Object.values(byId).findLast((plan) => plan.request.action === "identity_set" && plan.status === "completed"),
  );
  const [first] = useState(latest);
  return latest !== undefined && latest.planId !== first?.planId;
}
