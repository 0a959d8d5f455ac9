package app

import (
	"strings"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	goruntime "runtime"
)

// Menus puts the frontend's commands in the menu bar of a Mac. Elsewhere they are in
// a menu of the toolbar.
type Menus struct{ window *window }

// Menu is one title of the bar.
type Menu struct {
	Title    string    `json:"title"`
	Commands []Command `json:"commands"`
}

// Command is one item. Keys are such as "Mod+Shift+P".
type Command struct {
	ID       string `json:"id"`
	Label    string `json:"label"`
	Keys     string `json:"keys"`
	Disabled bool   `json:"disabled"`
}

// Set replaces the bar. Choosing an item sends an event with its id.
func (m *Menus) Set(menus []Menu) {
	wails := m.window.wails.Load()
	if wails == nil || goruntime.GOOS != "darwin" {
		return
	}
	bar := menuBar(menus, func(id string) { m.window.emit(eventCommand, id) })
	runtime.MenuSetApplicationMenu(*wails, bar)
}

func menuBar(menus []Menu, choose func(id string)) *menu.Menu {
	bar := menu.NewMenuFromItems(menu.AppMenu())
	for i, m := range menus {
		items := bar.AddSubmenu(m.Title)
		for _, command := range m.Commands {
			shortcut, err := keys.Parse(strings.Replace(command.Keys, "Mod", "CmdOrCtrl", 1))
			if err != nil || command.Keys == "" {
				shortcut = nil
			}
			item := items.AddText(command.Label, shortcut, func(*menu.CallbackData) { choose(command.ID) })
			item.Disabled = command.Disabled
		}
		if i == 0 {
			bar.Append(menu.EditMenu()) // without it, cut and paste have no keys
		}
	}
	bar.Append(menu.WindowMenu())
	return bar
}
