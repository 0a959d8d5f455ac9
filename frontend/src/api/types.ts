import type {
  agentsetup,
  app,
  assistant,
  compare,
  conflict,
  diff,
  fault,
  forge,
  git,
  graph,
  history,
  llm,
  message,
  plan,
  record,
  recovery,
  review,
  settings,
  workspace,
  worktrees,
} from "../../wailsjs/go/models";

export type { Action, Identity, Request, Resolution, TodoItem } from "../../wailsjs/requests";

// Wails names these in the bindings, but does not declare them.
declare module "../../wailsjs/go/models" {
  namespace git {
    type Hash = string;
    type Path = string;
    type Revision = string;
  }
  namespace recovery {
    type ID = string;
  }
  namespace plan {
    type ID = string;
  }
}

export type AgentSetup = agentsetup.Status;
export type SetupRequest = agentsetup.Request;
export type SetupChange = agentsetup.Change;
export type KeptProject = recovery.Kept;
export type Answer = assistant.Answer;
export type AssistantSettings = settings.Assistant;
export type Board = workspace.Board;
export type PullRequest = forge.PullRequest;
export type PullDetails = forge.Details;
export type Choice = workspace.Choice;
export type Compared = compare.Result;
export type DiffRequest = compare.Request;
export type FoundLine = compare.FoundLine;
export type KnownRepository = app.Known;
export type Lines = git.Lines;
export type NativeMenu = app.Menu;
export type Search = git.Search;
export type Change = git.Change;
export type Commit = git.Commit;
export type ConflictBlock = conflict.Block;
export type ConflictFile = conflict.File;
export type ConflictPart = conflict.Part;
export type Connection = app.Connection;
export type DiffFile = diff.File;
export type DiffLine = diff.Line;
export type Draft = assistant.Draft;
export type Edits = plan.Edits;
export type Fault = fault.Error;
export type FileChange = git.FileChange;
export type FileVersion = git.FileVersion;
export type GitProblem = app.GitProblem;
export type GraphLine = graph.Line;
export type GraphRow = graph.Row;
export type HistoryPage = history.Page;
export type HistoryRow = history.Row;
export type HistoryScope = history.Scope;
export type Bisect = workspace.Bisect;
export type Brought = workspace.Brought;
export type Stash = git.Stash;
export type FoundServer = llm.Server;
export type OfferedComment = assistant.Comment;
export type Link = assistant.Link;
export type LoggedCommand = workspace.Command;
export type Message = message.Message;
export type Moment = recovery.Moment;
export type Note = plan.Note;
export type PausedPlan = workspace.PausedPlan;
export type Plan = plan.Plan;
export type Points = app.Points;
export type Preview = plan.Preview;
export type PreviewRow = plan.GraphRow;
export type Prompt = app.Prompt;
export type Question = assistant.Question;
export type RefUpdate = plan.RefUpdate;
export type RemoteEffect = plan.RemoteEffect;
export type Repository = app.Repository;
export type Settings = settings.Settings;
export type SetAside = workspace.SetAside;
export type Side = workspace.Side;
export type Status = git.Status;
export type ToolUse = assistant.ToolUse;
export type Stop = workspace.Stop;
export type Sync = git.Sync;
export type Worktree = git.Worktree;
export type FilePair = git.FilePair;
export type Review = review.Review;
export type ReviewComment = record.Comment;
export type ReviewFile = review.File;
export type ReviewRequest = review.Request;
export type Spot = review.Spot;
export type Standing = worktrees.State & Omit<review.Standing, "state">;
export type Thread = review.Thread;
export type Versions = compare.Versions;

/** A commit with its message as it was written, which its subject and body cannot rebuild. */
export type WrittenCommit = Commit & { message: string };

/** One file in two commits, or if `to` is empty, in one commit and on disk. */
export interface Comparison {
  file: Pick<Change, "path" | "originalPath" | "kind">;
  from: string;
  to: string;
  /** If set, these are compared, and neither commit counts. */
  versions?: Versions;
  /** The folder of the worktree that it is in, if not the open one. */
  worktree?: string;
}
