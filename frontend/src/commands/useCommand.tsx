import type { ReactNode } from "react";
import { createContext, use } from "react";
import { useTranslation } from "react-i18next";
import type { Command } from "../ui/command";
import { useCommandContext } from "./context";
import type { CommandGroup } from "./table";
import { commandsOf, commandTable, welcomeTable } from "./table";

const Table = createContext<CommandGroup[]>([]);

/** Builds the table once for all that read it. When it changes, only they are drawn again. */
export function RepositoryCommands({ children }: { children: ReactNode }) {
  useTranslation(); // the labels follow the language
  return <Table value={commandTable(useCommandContext())}>{children}</Table>;
}

export function WelcomeCommands({ children }: { children: ReactNode }) {
  useTranslation();
  return <Table value={welcomeTable()}>{children}</Table>;
}

export const useCommandTable = () => use(Table);

/** For a command that is in the table in every state. A test checks that each id given to this is. */
export function useCommand(id: string): Command {
  const command = commandsOf(useCommandTable()).find((other) => other.id === id);
  if (!command) throw new Error(`There is no command ${id}.`);
  return command;
}
