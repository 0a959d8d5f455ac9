package app

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/forge/connect"
	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/platform/settings"
	"belay/backend/platform/watch"
	"belay/backend/protect"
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
	eventProjects    = "projects"
	eventLeft        = "left"
	eventTabs        = "tabs"
)

// window is what the bindings share: the way to the frontend, the open repository,
// and the calls under way.
type window struct {
	forges *connect.Hosts
	// wails is the context that its runtime calls take. It is nil until Wails has started.
	wails   atomic.Pointer[context.Context]
	current atomic.Pointer[session]
	calls   calls
	home    settings.Home
	prompts Prompts
	// supervisor saves the points of the open repository, and of the others on the list.
	supervisor *protect.Supervisor
	// tabs are the open repositories, of which current shows one.
	tabs tabs
	// directory is those as MCP clients know them.
	directory tools.Directory
	chats     chats
	// opening keeps current, tabs, directory and chats in step.
	opening sync.Mutex
	// shown is done once the first frame is on the screen.
	shown     context.Context
	markShown context.CancelFunc
}

func newWindow(home settings.Home) *window {
	w := &window{forges: &connect.Hosts{Settings: home.Settings()}, home: home, chats: chats{}}
	w.prompts.window = w
	w.supervisor = protect.NewSupervisor(saverHost{w})
	w.shown, w.markShown = context.WithCancel(context.Background())
	return w
}

func (w *window) attach(wails context.Context) { w.wails.Store(&wails) }

// emit drops an event that comes before the window: the frontend reads all state
// afresh when it loads.
func (w *window) emit(event string, payload ...any) {
	if wails := w.wails.Load(); wails != nil {
		runtime.EventsEmit(*wails, event, payload...)
	}
}

func (w *window) options() workspace.Options {
	options := workspace.OptionsIn(w.home)
	options.OnProgress = func(progress workspace.Progress) { w.emit(eventProgress, progress) }
	options.Ask = w.prompts.ask
	options.Forges = w.forges
	return options
}

// open shows the worktree that holds path, unless that cannot be opened. The repository that
// was shown stays open.
func (w *window) open(ctx context.Context, path string) (*session, error) {
	repo, err := git.OpenProject(ctx, path)
	if err != nil {
		return nil, err
	}
	w.opening.Lock()
	defer w.opening.Unlock()

	space := w.workspaceOf(repo)
	space.Histories.Invalidate()
	opened := &session{Workspace: space, id: rand.Text()}
	if left := w.chats.resume(ctx, space); left != nil {
		opened.conversation.Store(left)
		opened.resumesChat = true
	} else {
		opened.newConversation()
	}
	opened.saver = space.Saver(w.home.Settings(), func() {
		w.emit(eventChanged, opened.id, watch.Change{Points: true})
		w.tellOfProjects(opened.saver)
	})
	opened.stopBackgroundWork = w.startBackgroundWork(opened)

	w.tabs.put(space)
	w.directory.Open(space.ClientHosts())
	if previous := w.current.Swap(opened); previous != nil {
		w.leave(previous)
	}
	return opened, nil
}

// leave keeps the repository open. The frontend stops any answer that is coming.
func (w *window) leave(s *session) {
	s.stopBackgroundWork()
	w.chats[s.Workspace] = s.conversation.Load()
}

// workspaceOf keeps to an open repository if repo is one of its worktrees, so that agents'
// plans and ids outlast a switch.
func (w *window) workspaceOf(repo *git.Repository) *workspace.Workspace {
	if open := w.tabs.find(repo.CommonDir()); open != nil {
		return open.Member(repo)
	}
	options := w.options()
	options.OnPlan = func(changed plan.Plan) {
		if shown := w.workspace(); shown != nil && shown.Repo.CommonDir() == repo.CommonDir() {
			w.emit(eventPlan, changed)
		} else {
			w.emit(eventTabs)
		}
	}
	return workspace.New(repo, options)
}

// closeRepository ends a repository's plans and ids. If the window showed it, it shows none.
func (w *window) closeRepository(space *workspace.Workspace) {
	w.opening.Lock()
	defer w.opening.Unlock()
	if shown := w.current.Load(); shown != nil && sameRepository(space)(shown.Workspace) {
		w.current.Store(nil)
		w.leave(shown)
	}
	w.chats.end(space)
	w.tabs.remove(space)
	w.directory.Close(space.ClientHosts())
	space.Close()
}

// workspace is nil if no repository is open.
func (w *window) workspace() *workspace.Workspace {
	if s := w.current.Load(); s != nil {
		return s.Workspace
	}
	return nil
}

// announce tells the frontend to read the repository again.
func (w *window) announce(s *session, change watch.Change) {
	if change.Refs {
		s.Histories.Invalidate()
	}
	w.emit(eventChanged, s.id, change)
	s.WithdrawOutdated(context.Background())
	if change.Refs || change.Points { // a point may be all that shows of a switch in another worktree
		w.directory.Notice(context.Background())
	}
	if change.Refs && s.conversation.Load().HasMoved(context.Background()) {
		s.newConversation()
		w.emit(eventChatEnded)
	}
}

// close stops what is running, and waits until the journal has recorded it.
func (w *window) close() {
	w.wails.Store(nil)
	for _, space := range w.tabs.all() {
		w.closeRepository(space)
	}
	w.calls.cancelAll()
	w.supervisor.Close()
	if err := (protect.Service{Home: w.home}).Start(); err != nil {
		slog.Warn("cannot start the login service", "error", err)
	}
}
