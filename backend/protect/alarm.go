package protect

import (
	"cmp"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/platform/desktop"
	"belay/backend/platform/settings"
	"belay/backend/recovery"
)

const (
	alarmLoss    message.Key = "alarm.loss"
	alarmDeleted message.Key = "alarm.deleted"
	alarmTitle   message.Key = "alarm.title"
)

// Alarm tells of work that has disappeared.
type Alarm struct {
	// Project is its folder.
	Project git.Path
	// Loss is nil if the whole project has gone.
	Loss *recovery.Moment
}

// Message says what happened, and what can be done.
func (a Alarm) Message() message.Message {
	if a.Loss == nil {
		return alarmDeleted.With()
	}
	return alarmLoss.With().About(*a.Loss.Title)
}

// Notify shows it on the desktop, in the user's language.
func (a Alarm) Notify(file settings.File[settings.Settings]) {
	loaded, _ := file.Load() // the default will do
	var system settings.Language
	_ = system.UnmarshalText([]byte(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LANG")))) // any other is English
	language := string(cmp.Or(loaded.Language, system))

	title := alarmTitle.With("name", filepath.Base(a.Project.String()))
	// Some desktops read the body as markup.
	body := markup.Replace(a.Message().In(language))
	if err := desktop.Notify(title.In(language), body); err != nil {
		slog.Warn("cannot show a notification", "error", err)
	}
}

var markup = strings.NewReplacer("<", "‹", ">", "›")
