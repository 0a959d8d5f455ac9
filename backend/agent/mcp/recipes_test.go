package mcp_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/agent/mcp"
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
