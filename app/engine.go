package app

import "os"

// engineOptions are read by WebKitGTK's JavaScript engine as its process starts. Other
// web views ignore them. See docs/performance.md for what they save.
var engineOptions = map[string]string{
	// The optimising compilers keep taking memory for as long as more code gets warm,
	// and the page spends its time in layout, not in script.
	"JSC_useDFGJIT": "false",
	// Wails sends each answer as a script, which the cache would keep though it never runs again.
	"JSC_useCodeCache": "false",
	// By default the engine lets garbage pile up, and keeps the pages that it has freed.
	"JSC_forceMiniVMMode": "true",
}

// tuneEngine sets the options that the user has not. Call restore once the web view has
// started, or a browser or terminal that Belay opens would inherit them.
func tuneEngine() (restore func()) {
	var added []string
	for name, value := range engineOptions {
		if _, isSet := os.LookupEnv(name); isSet {
			continue
		}
		if err := os.Setenv(name, value); err == nil {
			added = append(added, name)
		}
	}
	return func() {
		for _, name := range added {
			_ = os.Unsetenv(name) // it fails only for a name that could not be set
		}
	}
}
