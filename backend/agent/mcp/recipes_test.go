package mcp_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/agent/mcp"
	"belay/backend/git/gittest"
)

func TestRecipesKeepAnAwkwardPathWhole(t *testing.T) {
	const program = `C:\Program Files\"Belay" & 工具\belay-cli.exe`
	for _, recipe := range mcp.Recipes(program, map[string]string{"BELAY_HOME": "/my home"}, "windows") {
		parse := json.Unmarshal
		if strings.HasSuffix(recipe.File, ".toml") {
			parse = toml.Unmarshal
		}
		var config map[string]map[string]object
		if err := parse([]byte(recipe.Text), &config); err != nil {
			t.Errorf("%s: %v", recipe.Client, err)
		}
		if got := fmt.Sprint(config); !strings.Contains(got, program) || !strings.Contains(got, "BELAY_HOME:/my home") {
			t.Errorf("%s: got %s", recipe.Client, got)
		}
	}
}

func TestClaudeDesktopsFileIsInItsPackageIfItHasOne(t *testing.T) {
	appData := gittest.Repo{T: t, Dir: t.TempDir()}
	t.Setenv("LOCALAPPDATA", appData.Dir)
	expectFile := func(want string) {
		t.Helper()
		recipes := mcp.Recipes("belay-cli.exe", nil, "windows")
		if !slices.ContainsFunc(recipes, func(recipe mcp.Recipe) bool { return recipe.File == want }) {
			t.Errorf("got %+v, want %s", recipes, want)
		}
	}
	expectFile(`%AppData%\Claude\claude_desktop_config.json`)
	appData.Write("Packages/Claude_abc123/Settings/settings.dat", "")
	expectFile(`%LocalAppData%\Packages\Claude_abc123\LocalCache\Roaming\Claude\claude_desktop_config.json`)
}
