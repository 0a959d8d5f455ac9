package gitlab

import "regexp"

// GitLab takes a line such as "/merge" for a command, in a description and in a comment. With a
// backslash before it, it reads the same and does nothing.
var (
	quickAction = regexp.MustCompile(`(?m)^(/\w+(?:\s|$))`)
	escaped     = regexp.MustCompile(`(?m)^\\(/\w+(?:\s|$))`)
)

func asText(typed string) string { return quickAction.ReplaceAllString(typed, `\$1`) }

func asTyped(text string) string { return escaped.ReplaceAllString(text, "$1") }
