package desktop

import "github.com/gen2brain/beeep"

func init() { beeep.AppName = "Belay" }

// Notify shows a desktop notification.
func Notify(title, body string) error { return beeep.Notify(title, body, "belay") }
