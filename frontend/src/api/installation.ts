import { useQuery } from "@tanstack/react-query";
import { CheckGit, CommandLine, FindGitAgain } from "../../wailsjs/go/app/Installation";
import { cache } from "./cache";
import { useSession } from "./call";

const gitKey = ["app", "git"];

/** Why Belay cannot work with this computer's git. It is asked only after the first frame, which does not wait for it. */
export function useGitProblem() {
  const enabled = useSession((session) => session.launched);
  return useQuery({ queryKey: gitKey, queryFn: CheckGit, enabled }).data ?? undefined;
}

/** Starts the window afresh if there is now a git that will do. */
export async function findGitAgain() {
  const problem = await FindGitAgain();
  if (problem) cache.setQueryData(gitKey, problem);
  else location.reload();
}

/** The full path of the command line, as it is typed in a terminal. */
export const useCommandLine = () =>
  useQuery({
    queryKey: ["app", "commandLine"],
    queryFn: CommandLine,
    select: (path) => (/^[\p{L}\d_/:.+-]+$/u.test(path) ? path : `"${path}"`),
  });
