package protect

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/platform/autostart"
	"belay/backend/platform/desktop"
	"belay/backend/platform/settings"
)

// Service is the process that protects every repository on the list, with no window.
type Service struct{ Home settings.Home }

// ServiceStatus is how things stand with it.
type ServiceStatus struct {
	// Place is where the system's entry for it is, or would be.
	Place       string `json:"place"`
	IsInstalled bool   `json:"installed"`
	IsRunning   bool   `json:"running"`
}

// Status changes nothing.
func (s Service) Status() (ServiceStatus, error) {
	entry, err := autostart.Find()
	lock := flock.New(s.Home.ServiceLock(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	isFree, lockErr := lock.TryLock()
	return ServiceStatus{Place: entry.Place, IsInstalled: entry.IsInstalled, IsRunning: !isFree && lockErr == nil}, err
}

// Install makes it start at each login.
func (s Service) Install() error {
	command, err := serviceCommand()
	if err != nil {
		return err
	}
	return autostart.Install(command)
}

// Remove also ends one that the system started, within seconds.
func (Service) Remove() error { return autostart.Remove() }

// Start starts it now, if it is installed and not running.
func (s Service) Start() error {
	status, err := s.Status()
	if err != nil || !status.IsInstalled || status.IsRunning {
		return err
	}
	command, err := serviceCommand()
	if err != nil {
		return err
	}
	return desktop.StartDetached(command[0], command[1:]...)
}

func serviceCommand() ([]string, error) {
	name := desktop.CommandLine
	if runtime.GOOS == "windows" {
		name = desktop.Windowed // the other would open a console
	}
	program, err := desktop.OwnProgram(name)
	command := []string{program}
	if home := settings.ChosenHome(); home != "" {
		command = append(command, "--home", home)
	}
	return append(command, "watch", "--all", "--while-installed"), err
}

// Run makes a supervisor follow the list, until ctx is done. It calls onLook every little while,
// with the list's error if it cannot be read. The repositories then stay as they were.
func (s Service) Run(ctx context.Context, supervisor *Supervisor, onLook func(error)) {
	_ = os.MkdirAll(filepath.Dir(s.Home.ServiceLock()), 0o700) // the lock only tells that it runs
	lock := flock.New(s.Home.ServiceLock())
	defer lock.Close()
	for {
		_, _ = lock.TryLock()
		list, err := s.Home.Repositories().Load()
		if err == nil {
			supervisor.Follow(list)
		}
		onLook(err)

		wait := 2 * time.Second
		if !supervisor.HasStarted() {
			wait /= 20
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
	}
}
