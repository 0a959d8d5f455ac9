package agentsetup

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// part is something of Belay's in a JSON file.
type part interface {
	addTo(root node) error
	removeFrom(root node)
}

// jsonEdit leaves no file that holds nothing once its parts are removed.
func jsonEdit(file string, parts ...part) edit {
	add := func(text string) (string, error) {
		return editJSON(text, func(root node) error {
			for _, each := range parts {
				if err := each.addTo(root); err != nil {
					return err
				}
			}
			return nil
		})
	}
	remove := func(text string) (string, error) {
		edited, err := editJSON(text, func(root node) error {
			for _, each := range parts {
				each.removeFrom(root)
			}
			return nil
		})
		if strings.TrimSpace(edited) == "{}" && strings.TrimSpace(text) != "{}" {
			return "", err
		}
		return edited, err
	}
	return edit{file: file, add: add, remove: remove}
}

func editJSON(text string, change func(root node) error) (string, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	value, err := hujson.Parse([]byte(text))
	if err != nil {
		return "", err
	}
	root := rootOf(&value)
	if root.asObject() == nil {
		return "", errors.New("it does not hold an object")
	}
	err = change(root)
	return string(value.Pack()), err
}

// section returns an object's member, and first adds it if need be. empty says what it must be.
func section(parent node, name string, empty any) (node, error) {
	found, exists := parent.find(name)
	if !exists || found.equals(nil) {
		return parent.set(name, empty), nil
	}
	if found.Value.Value.Kind() != parent.written(empty).Value.Kind() {
		return node{}, fmt.Errorf("its %q is not of the kind that the agent expects", name)
	}
	return found, nil
}

// member is Belay's MCP server, among the others of a section.
type member struct {
	section string
	value   object
}

const serverName = "belay"

func (m member) addTo(root node) error {
	servers, err := section(root, m.section, object{})
	if err != nil {
		return err
	}
	server, err := section(servers, serverName, object{})
	if err != nil {
		return err
	}
	// What the user has added to it stays.
	for _, key := range slices.Sorted(maps.Keys(m.value)) {
		server.set(key, m.value[key])
	}
	return nil
}

func (m member) removeFrom(root node) {
	if servers, exists := root.find(m.section); exists && servers.delete(serverName) && servers.isEmpty() {
		root.delete(m.section)
	}
}

// hookEntries has Belay's one entry in each event's list.
type hookEntries map[string]object

func (h hookEntries) addTo(root node) error {
	if off, exists := root.find("disableAllHooks"); exists && off.equals(true) {
		return errors.New(`its "disableAllHooks" would keep Belay's hooks from running`)
	}
	hooks, err := section(root, "hooks", object{})
	if err != nil {
		return err
	}
	for _, event := range slices.Sorted(maps.Keys(h)) {
		entries, err := section(hooks, event, []any{})
		if err != nil {
			return err
		}
		isWanted := func(entry node) bool { return entry.equals(h[event]) }
		entries.deleteElements(func(entry node) bool { return !isWanted(entry) && takeOwnOutOf(entry) })
		if !slices.ContainsFunc(entries.elements(), isWanted) {
			entries.push(h[event])
		}
	}
	return nil
}

func (h hookEntries) removeFrom(root node) {
	hooks, exists := root.find("hooks")
	if !exists {
		return
	}
	var emptied []string
	for _, event := range hooks.members() {
		entries, _ := hooks.find(nameOf(event))
		if entries.deleteElements(takeOwnOutOf) && entries.isEmpty() {
			emptied = append(emptied, nameOf(event))
		}
	}
	for _, event := range emptied {
		hooks.delete(event)
	}
	if len(emptied) > 0 && hooks.isEmpty() {
		root.delete("hooks")
	}
}

// takeOwnOutOf reports whether nothing but Belay's hook was in an entry. The user may have put
// others beside it.
func takeOwnOutOf(entry node) bool {
	if inner, exists := entry.find("hooks"); exists {
		return inner.deleteElements(takeOwnOutOf) && inner.isEmpty()
	}
	command, exists := entry.find("command")
	return exists && isOwnCommand(command.text())
}

// formatVersion is what Cursor needs beside any hook.
type formatVersion struct{}

func (formatVersion) addTo(root node) error {
	if _, exists := root.find("version"); !exists {
		root.set("version", 1)
	}
	return nil
}

func (formatVersion) removeFrom(root node) {
	if len(root.members()) == 1 {
		root.delete("version")
	}
}
