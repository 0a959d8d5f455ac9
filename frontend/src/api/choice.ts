import { SetChecked } from "../../wailsjs/go/app/Changes";
import { call, useSession } from "./call";
import type { Choice } from "./types";

let latest: Choice | undefined;
let sharing = Promise.resolve();

/**
 * Tells agents what the user has chosen for the next commit. The backend runs calls in any order, so only one is under
 * way at a time, or an older choice could stand and an agent's commit would take unchecked lines.
 */
export function shareChoice(choice: Choice) {
  const repository = useSession.getState().repository;
  latest = choice;
  sharing = sharing.then(async () => {
    if (choice !== latest || repository !== useSession.getState().repository) return;
    await call((c) => SetChecked(c, choice)).catch(() => {}); // it fails only once the repository is closed
  });
}

/** Resolves once the backend knows the latest choice. */
export const choiceShared = () => sharing;
