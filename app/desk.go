package app

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/platform/settings"
	"belay/backend/platform/watch"
	"belay/backend/workspace"
)

// ErrClosed answers a call about a repository that the window has since left.
const ErrClosed fault.Code = "repository_closed"

// The events that the frontend listens for.
const (
	eventChanged     = "changed"
	eventPlan        = "plan"
	eventAgents      = "agents"
	eventAnswer      = "answer"
	eventChatEnded   = "chatEnded"
	eventHandedOver  = "handedOver"
	eventCommand     = "command"
	eventProgress    = "progress"
	eventPrompt      = "prompt"
	eventPromptEnded = "promptEnded"
)

// desk is what the bindings share: the window, the repository open in it, and
// the calls under way.
type desk struct {
	// window is nil until Wails has started.
	window  atomic.Pointer[context.Context]
	current atomic.Pointer[session]
	calls   calls
	home    settings.Home
	prompts Prompts
	guards  guards
	// directory is the open repository as MCP clients know it.
	directory tools.Directory
	// opening keeps current and directory in step.
	opening sync.Mutex
	// shown is done once the first frame is on the screen.
	shown     context.Context
	markShown context.CancelFunc
}

func newDesk(home settings.Home) *desk {
	d := &desk{home: home}
	d.prompts.desk, d.guards.desk = d, d
	d.shown, d.markShown = context.WithCancel(context.Background())
	return d
}

func (d *desk) attach(window context.Context) { d.window.Store(&window) }

// emit drops an event that comes before the window: the frontend reads all state
// afresh when it loads.
func (d *desk) emit(event string, payload ...any) {
	if window := d.window.Load(); window != nil {
		runtime.EventsEmit(*window, event, payload...)
	}
}

func (d *desk) options() workspace.Options {
	return workspace.Options{
		OnPlan:     func(changed plan.Plan) { d.emit(eventPlan, changed) },
		OnProgress: func(progress workspace.Progress) { d.emit(eventProgress, progress) },
		Ask:        d.prompts.ask,
		AuditFile:  d.home.AuditFile(),
	}
}

// open replaces the current repository, unless path cannot be opened.
func (d *desk) open(ctx context.Context, path string) (*session, error) {
	space, err := d.find(ctx, path)
	if err != nil {
		return nil, err
	}
	space.History.Invalidate()
	space.BranchHistory.Invalidate()
	watching, stop := context.WithCancel(context.WithoutCancel(ctx))
	opened := &session{Workspace: space, id: rand.Text(), stopWatching: stop}
	opened.newConversation()
	opened.guard = space.Guard(d.home.Settings(), func() { d.emit(eventChanged, opened.id, watch.Change{Points: true}) })
	d.guards.running.Go(func() { d.serve(watching, opened) })

	d.opening.Lock()
	defer d.opening.Unlock()
	d.directory.Open(space.ClientHosts())
	d.current.Swap(opened).leaveFor(space)
	return opened, nil
}

// find keeps to the open repository if path is in one of its worktrees, so that
// agents' plans and ids outlast the switch.
func (d *desk) find(ctx context.Context, path string) (*workspace.Workspace, error) {
	if open := d.workspace(); open != nil {
		if sibling, err := open.Sibling(ctx, git.Path(path)); err == nil {
			return sibling, nil
		}
	}
	return workspace.Open(ctx, path, d.options())
}

// workspace is nil if no repository is open.
func (d *desk) workspace() *workspace.Workspace {
	if s := d.current.Load(); s != nil {
		return s.Workspace
	}
	return nil
}

// announce tells the frontend to read the repository again.
func (d *desk) announce(s *session, change watch.Change) {
	if change.Refs {
		s.History.Invalidate()
		s.BranchHistory.Invalidate()
	}
	d.emit(eventChanged, s.id, change)
	s.WithdrawOutdated(context.Background())
	if change.Refs || change.Points { // a point may be all that shows of a switch in another worktree
		d.directory.Notice(context.Background())
	}
	if change.Refs && s.conversation.Load().HasMoved(context.Background()) {
		s.newConversation()
		d.emit(eventChatEnded)
	}
}

// close stops what is running, and waits until the journal has recorded it.
func (d *desk) close() {
	d.window.Store(nil)
	d.current.Swap(nil).leaveFor(nil)
	d.calls.cancelAll()
	d.guards.close()
}
