import { create } from "zustand";
import { onLeaveRepository } from "../api/call";

/** The commit that is being split in two, with its message as it was written. */
export const useSplitting = create<{ commit?: string; message?: string }>(() => ({}));

export const endSplit = () => useSplitting.setState({}, true);

onLeaveRepository(endSplit);
