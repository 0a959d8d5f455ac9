// Package history serves a repository's commit graph a page at a time.
package history

import (
	"context"
	"slices"
	"sync"

	"belay/backend/git"
	"belay/backend/view/graph"
)

const (
	// PageSize is the number of rows on a full page.
	PageSize = 200
	// Each walk starts from the top again, so each is several times longer than
	// the last. No git process outlives a request.
	walkGrowth = 4
)

// Page is a run of rows.
type Page struct {
	Rows []Row `json:"rows"`
	// Known is how many commits have been found so far, over all pages. It is
	// always beyond this page unless the history ends here.
	Known int `json:"known"`
	// Edition changes when rows move. Pages of different editions do not fit
	// together.
	Edition int `json:"edition"`
}

// History is safe for concurrent use.
type History struct {
	repo  *git.Repository
	scope Scope

	mu          sync.Mutex
	current     bool
	edition     int
	tips        []git.Hash
	decorations Decorations
	walk        walk
}

// walk is the newest commits of one set of tips.
type walk struct {
	nodes    []git.Node
	complete bool
	// served is how many rows may be on the screen. Moving one starts a new edition.
	served int
	// layouts[i] is the graph's state at the top of page i.
	layouts []*graph.Layout[git.Hash]
}

// New reads nothing until a page is asked for.
func New(repo *git.Repository, scope Scope) *History { return &History{repo: repo, scope: scope} }

// Invalidate makes the next request read the refs again.
func (h *History) Invalidate() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.current = false
}

// Page returns the page with the given number, counted from 0.
func (h *History) Page(ctx context.Context, number int) (Page, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.readRefs(ctx); err != nil {
		return Page{}, err
	}
	start := max(number, 0) * PageSize
	if err := h.walkPast(ctx, start+2*PageSize); err != nil {
		return Page{}, err
	}
	page := Page{Rows: []Row{}, Known: len(h.walk.nodes), Edition: h.edition}
	if start >= page.Known {
		return page, nil
	}

	nodes := h.walk.nodes[start:min(start+PageSize, page.Known)]
	h.walk.served = max(h.walk.served, start+len(nodes))
	ids := make([]git.Hash, len(nodes))
	for i, node := range nodes {
		ids[i] = node.ID
	}
	commits, err := h.repo.Commits(ctx, ids...)
	if err != nil {
		return Page{}, err
	}
	layout := h.walk.layoutAt(start / PageSize)
	for i, commit := range commits {
		page.Rows = append(page.Rows, h.decorations.Row(commit, layout.Add(commit.ID, nodes[i].Parents)))
	}
	return page, nil
}

// RowOf returns a commit's place, counted from 0, or -1 if it has none.
func (h *History) RowOf(ctx context.Context, id git.Hash) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.readRefs(ctx); err != nil {
		return -1, err
	}
	for {
		row := slices.IndexFunc(h.walk.nodes, func(node git.Node) bool { return node.ID == id })
		if row >= 0 || h.walk.complete {
			return row, nil
		}
		if err := h.walkPast(ctx, len(h.walk.nodes)+1); err != nil {
			return -1, err
		}
	}
}

func (h *History) readRefs(ctx context.Context) error {
	if h.current {
		return nil
	}
	head, err := h.repo.Head(ctx)
	if err != nil {
		return err
	}
	refs, err := h.repo.Refs(ctx)
	if err != nil {
		return err
	}
	tips := append([]git.Hash{head.Commit}, refs.Tips(h.scope.has)...)
	if !slices.Equal(tips, h.tips) {
		h.tips = tips
		h.walk = walk{}
		h.edition++
	}
	h.decorations = Decorate(head, refs)
	h.current = true
	return nil
}

// walkPast finds at least count commits, if there are so many.
//
// Git lists commits by date at once, but guarantees children before parents only
// after reading the whole history. So what a wrong clock does to the quick order is
// mended here, among the commits that are found so far.
func (h *History) walkPast(ctx context.Context, count int) error {
	if h.walk.complete || len(h.walk.nodes) >= count {
		return nil
	}
	limit := max(count, walkGrowth*len(h.walk.nodes))
	nodes, err := h.repo.Walk(ctx, git.WalkRequest{Range: git.Range{Include: h.tips}, Limit: limit, FirstParent: h.scope.FirstParent})
	if err != nil {
		return err
	}
	nodes = childrenFirst(nodes)
	drawn := h.walk.nodes[:min(len(h.walk.nodes), len(nodes), h.walk.served)]
	if !slices.EqualFunc(drawn, nodes[:len(drawn)], func(a, b git.Node) bool { return a.ID == b.ID }) {
		h.walk = walk{}
		h.edition++
	}
	h.walk.nodes = nodes
	h.walk.complete = len(nodes) < limit
	return nil
}

// childrenFirst keeps the order, but holds each commit back until its children are out.
func childrenFirst(nodes []git.Node) []git.Node {
	children := make(map[git.Hash]int, len(nodes))
	for _, node := range nodes {
		for _, parent := range node.Parents {
			children[parent]++
		}
	}
	ordered := make([]git.Node, 0, len(nodes))
	held := map[git.Hash]git.Node{}
	for _, node := range nodes {
		if children[node.ID] > 0 {
			held[node.ID] = node
			continue
		}
		next := len(ordered)
		ordered = append(ordered, node)
		for ; next < len(ordered); next++ {
			for _, id := range ordered[next].Parents {
				children[id]--
				if parent, isHeld := held[id]; isHeld && children[id] == 0 {
					ordered = append(ordered, parent)
				}
			}
		}
	}
	return ordered
}

func (w *walk) layoutAt(page int) *graph.Layout[git.Hash] {
	if w.layouts == nil {
		w.layouts = append(w.layouts, new(graph.Layout[git.Hash]))
	}
	for done := len(w.layouts) - 1; done < page; done++ {
		layout := w.layouts[done].Clone()
		for _, node := range w.nodes[done*PageSize:][:PageSize] {
			layout.Add(node.ID, node.Parents)
		}
		w.layouts = append(w.layouts, layout)
	}
	return w.layouts[page].Clone()
}
