package ignored

import (
	"path"
	"regexp"
	"strings"

	"belay/backend/git"
)

func oneOf(names string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(` + strings.Join(strings.Fields(names), "|") + `)$`)
}

// toolFolders are filled by a tool wherever they are found.
const toolFolders = `
	node_modules bower_components jspm_packages \.pnpm-store \.yarn
	dist target coverage htmlcov _build _site DerivedData Pods cmake-build-.* bazel-.* zig-out
	\.next \.nuxt \.output \.svelte-kit \.angular \.turbo \.vite \.gradle \.dart_tool \.terraform
	__pycache__ \.venv venv \.tox \.nox .*\.egg-info \.direnv \.stack-work \.nyc_output
	\.cache \..*[-_]cache`

var (
	toolFolder = oneOf(toolFolders)
	// Some projects write by hand in folders of the further names, but then do not ignore them.
	generatedFolder = oneOf(toolFolders + ` build \.build out bin obj vendor deps cache caches logs? \.vs test-results`)

	generatedFile = oneOf(`
		.*\.(o|obj|a|lib|so|dylib|dll|exe|pdb|d|class|jar|py[cod]|wasm|map|tsbuildinfo|gcda|gcno|rlib|beam|elc)
		.*\.(log|log\.\d+|pid|sock|lock|cache|sw[a-p]) .*-(wal|shm|journal) .*~
		\.DS_Store Thumbs\.db \..*cache \.coverage`)

	handWrittenFile = oneOf(`
		\.env.* .*\.env .*[.-]local(\..*)? .*(secret|credential|notes|todo).*
		.*\.(md|txt|org|rst|pem|key|p12|pfx|keystore|jks|tfvars|tfstate)`)
)

// markers are the files by which a tool marks a folder as its own.
var markers = []string{".git", "CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt", "conda-meta"}

func nameOf(file git.Path) string { return path.Base(string(file)) }

// ToolFolderOf returns the outermost folder above a file that only tools write in, if any.
func ToolFolderOf(file git.Path) (outermost git.Path) {
	for folder := range file.Ancestors() {
		if toolFolder.MatchString(nameOf(folder)) && (outermost == "" || len(folder) < len(outermost)) {
			outermost = folder
		}
	}
	return outermost
}

// LooksHandWritten reports whether an ignored file's name says that no tool can make it again.
func LooksHandWritten(file git.Path) bool { return handWrittenFile.MatchString(nameOf(file)) }
