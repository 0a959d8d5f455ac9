package app

import "testing"

func TestAMenuReportsAChoiceByItsID(t *testing.T) {
	commands := []Command{{ID: "branch.delete", Label: "Delete"}, {ID: "tag.delete", Label: "Delete"}}
	var chosen string
	bar := menuBar([]Menu{{Title: "Refs", Commands: commands}}, func(id string) { chosen = id })

	// The application's own menu comes first.
	bar.Items[1].SubMenu.Items[1].Click(nil)
	if chosen != "tag.delete" {
		t.Errorf("chose %q, want tag.delete", chosen)
	}
}
