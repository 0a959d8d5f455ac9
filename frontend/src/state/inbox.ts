import { create } from "zustand";

export const useInbox = create(() => ({ isOpen: false }));

export const showInbox = (isOpen: boolean) => useInbox.setState({ isOpen });
