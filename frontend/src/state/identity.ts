import { create } from "zustand";
import { onLeaveRepository } from "../api/call";

/** The dialog has a state of its own, because it opens over any other that shows the error. */
export const useIdentityDialog = create(() => ({ isOpen: false }));

export const askForIdentity = () => useIdentityDialog.setState({ isOpen: true });

export const closeIdentityDialog = () => useIdentityDialog.setState({ isOpen: false });

onLeaveRepository(closeIdentityDialog);
