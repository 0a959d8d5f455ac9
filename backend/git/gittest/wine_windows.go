//go:build wine

package gittest

import _ "unsafe" // for linkname

// Wine lacks the newer way to delete a file, and does not answer as an old Windows would. So
// Go is told to use the older way, as its own tests do. This needs -ldflags=-checklinkname=0.
//
//go:linkname deletesInTheOlderWay internal/syscall/windows.TestDeleteatFallback
var deletesInTheOlderWay bool

func init() { deletesInTheOlderWay = true }
