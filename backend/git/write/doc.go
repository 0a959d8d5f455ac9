// Package write holds the git commands that change a repository. Only the pipeline
// makes a [Writer], and only after it has saved a recovery point.
//
// A Writer embeds one writer for each topic. Code that needs one topic can take that
// writer alone, such as w.RefWriter. A writer's files start with its topic's name.
//
//	Writer           Does                                           Uses
//	IndexWriter      stages, makes drafts, replaces the index
//	ObjectWriter     copies back objects that were collected
//	OperationWriter  edits the message and the todo list at a stop
//	RefWriter        moves refs, adds a stash
//	CommitWriter     commits, runs the commit-msg hook              Index
//	FileWriter       checks out, replaces and removes files         Index
//	RemoteWriter     fetches, pushes, updates submodules            Ref
//
// A write that is one plain run of git is a [Command], which [Writer.Run] runs. The
// functions that make one are in the files that start with "command". [Clone] and
// [Init] need no repository, and so no Writer.
package write
