// Package protect saves recovery points continuously. A [Saver] does so for every
// worktree of one repository, and a [Supervisor] runs the savers of many. Neither
// needs a window. They only read a repository, and take none of git's locks.
package protect
