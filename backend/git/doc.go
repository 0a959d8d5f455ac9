// Package git reads a repository through the user's own git. Nothing in it changes
// one: that is the job of package write.
//
// [Open] returns a [Repository], which embeds one reader for each topic. Code that
// needs one topic can take that reader alone, such as repo.RefReader. A reader's
// files start with its topic's name: [RefReader] is in ref.go, ref_head.go and so on.
//
//	Reader           Reads                                          Uses
//	ConfigReader     settings, the user's identity
//	DiffReader       changed files, patches
//	ObjectReader     revisions, blobs, trees
//	RefReader        HEAD, branches, tags, reflogs, the stash list
//	IndexReader      entries, conflicts, submodules                 Config
//	HistoryReader    commits, messages, ranges, search, blame       Config, Diff, Object
//	RemoteReader     remotes, ahead and behind                      Config, History, Ref
//	OperationReader  the merge, rebase or pick in progress          History, Object, Ref
//	WorktreeReader   status, files, ignore rules, attributes,       Operation
//	                 the list of worktrees
//
// A reader uses only those above it. [Layout] has the repository's folders.
//
// A view is a Repository whose readers all run git in another environment: see
// [Repository.Borrowing] and the methods beside it. A [Scratch] is a view that can
// also make objects and merge, in a temporary folder.
package git
