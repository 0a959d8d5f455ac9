package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

func TestTheAuditLogHoldsEachStatusAndNoContent(t *testing.T) {
	t.Parallel()
	audit := filepath.Join(t.TempDir(), "audit.jsonl")
	u := workspacetest.OpenWith(workspacetest.Edited(t).Repo, workspace.Options{AuditFile: audit})
	u.Hook("post-commit", "echo said by a hook")
	req := workspacetest.Commit("a private message", "count.txt")
	req.Reason = "a private reason"
	u.Do(req)

	log := string(gittest.Must(os.ReadFile(audit)))
	if strings.Count(log, `"action":"commit"`) != 3 || !strings.Contains(log, `"status":"completed"`) ||
		strings.Contains(log, "private") || strings.Contains(log, "count.txt") || strings.Contains(log, "hook") {
		t.Errorf("got %s", log)
	}
	var commands strings.Builder
	for _, command := range u.Space.Log.After(0) {
		commands.WriteString(command.Command + "\n" + command.Output)
	}
	if shown := commands.String(); !strings.Contains(shown, "commit --cleanup=whitespace") || !strings.Contains(shown, "said by a hook") {
		t.Errorf("the Git log has %s", shown)
	}
}
