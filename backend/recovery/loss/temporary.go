package loss

import (
	"path"
	"regexp"
	"strings"

	"belay/backend/git"
)

// temporaryName matches the files that editors and systems make and remove as they work.
var temporaryName = regexp.MustCompile(`^(` + strings.Join([]string{
	`.*~`, `.*\.tmp(\.[\w.]+)?`, `\.belay-\w+`,
	`\..*\.sw[a-p]`, `4913`, // Vim
	`\.#.*`, `#.*#`, // Emacs
	`.*\.kate-swp`, `\.goutputstream-\w+`, `.*___jb_\w+___`, `\.subl\w+\.tmp`,
	`\.~lock\..*#`, `~\$.*`, // LibreOffice, Microsoft Office
	`.*\.crswap`, `.*\.crdownload`, // Chromium
	`\.DS_Store`, `Thumbs\.db`, `\.nfs[0-9a-f]+`, `\.fuse_hidden\w+`,
}, "|") + `)$`)

func isTemporary(file git.Path) bool { return temporaryName.MatchString(path.Base(string(file))) }
