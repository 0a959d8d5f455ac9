package forgetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/git/gittest"
)

// model is what a stand-in holds. Its branches are in real repositories.
type model struct {
	mu     sync.Mutex
	repos  map[string]gittest.Repo
	refOf  string
	pulls  []*pull
	checks map[git.Hash]map[string]forge.Outcome
	lastID int64
	// tips are the branches of each repository, as of the start of a request.
	tips map[string]map[string]git.Hash
}

type pull struct {
	forge.PullRequest
	threads []*forge.Thread
	reviews []review
}

type review struct {
	forge.Comment
	verdict forge.Verdict
	commit  git.Hash
}

// object is a piece of JSON.
type object = map[string]any

// call is a request that a user has made.
type call struct {
	*http.Request
	user   string
	body   object
	header http.Header
	// pull is the one that the path names, if any.
	pull *pull
}

// route answers with a status, and what is to be encoded.
type route func(call) (int, any)

func refused(status int, reason string) (int, any) { return status, object{"message": reason} }

// Exchange is a request to a stand-in, and its answer.
type Exchange struct {
	Method, Path    string
	Query           url.Values
	Request, Answer any
	Status          int
}

// standIn serves routes, whose patterns are those of [http.ServeMux].
func standIn(t *testing.T, kind, refOf string, routes func(*model) map[string]route, observe func(Exchange)) Site {
	seed := gittest.WithCommits(t, 1)
	seed.Sh("seq 20 >a.txt; git add -A; git commit -qm Lines; git clone -q --bare . ../own.git; git clone -q --bare . ../fork.git")
	m := &model{
		repos:  map[string]gittest.Repo{"": seed.At("../own.git"), ForkPath: seed.At("../fork.git")},
		refOf:  refOf,
		checks: map[git.Hash]map[string]forge.Outcome{},
	}
	mux := http.NewServeMux()
	for pattern, answer := range routes(m) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { observe(m.serve(w, r, answer)) })
	}
	site := Site{
		Kind:    kind,
		Tokens:  map[string]string{Author: "token-of-" + Author, Reviewer: "token-of-" + Reviewer},
		GitURLs: map[string]string{Path: m.repos[""].Dir, ForkPath: m.repos[ForkPath].Dir},
		Report:  m.report,
		Line:    new(Line),
	}
	site.URL = site.Line.Serve(t, mux)
	return site
}

func (m *model) serve(w http.ResponseWriter, r *http.Request, answer route) Exchange {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.catchUp()
	c := call{Request: r, header: w.Header()}
	_ = json.NewDecoder(r.Body).Decode(&c.body) // most have none
	user, isKnown := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer token-of-")
	c.user = user
	number, _ := strconv.Atoi(r.PathValue("number"))
	c.pull = m.find(number)

	status, value := refused(http.StatusUnauthorized, "Bad credentials")
	switch {
	case number > 0 && c.pull == nil:
		status, value = refused(http.StatusNotFound, "Not Found")
	case isKnown:
		status, value = answer(c)
	}
	text := gittest.Must(json.Marshal(value))
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(text)
	exchange := Exchange{Method: r.Method, Path: r.URL.Path, Query: r.URL.Query(), Request: c.body, Status: status}
	_ = json.Unmarshal(text, &exchange.Answer) // it was just encoded
	return exchange
}

func (m *model) find(number int) *pull {
	if number < 1 || number > len(m.pulls) {
		return nil
	}
	return m.pulls[number-1]
}

// catchUp follows pushes. As on a real forge, a pull request closes when one of its branches is deleted.
func (m *model) catchUp() {
	m.tips = map[string]map[string]git.Hash{}
	for path, repo := range m.repos {
		m.tips[path] = map[string]git.Hash{}
		for line := range strings.Lines(repo.Sh("git for-each-ref --format='%(refname:short) %(objectname)' refs/heads")) {
			fields := strings.Fields(line)
			m.tips[path][fields[0]] = git.Hash(fields[1])
		}
	}
	for _, p := range m.open() {
		tip := m.tips[p.Fork][p.Head]
		if tip == "" || m.tips[""][p.Base] == "" {
			p.State = forge.Closed
		} else if tip != p.Commit {
			p.Commit = tip
			p.Updated = time.Now()
			m.repos[p.Fork].Sh(fmt.Sprintf("git push -qf '%s' %s:"+m.refOf, m.repos[""].Dir, tip, p.Number))
		}
	}
}

func (m *model) open() []*pull {
	return slices.DeleteFunc(slices.Clone(m.pulls), func(p *pull) bool { return p.State != forge.Open })
}

func (m *model) report(commit git.Hash, name string, outcome forge.Outcome) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.checks[commit] == nil {
		m.checks[commit] = map[string]forge.Outcome{}
	}
	m.checks[commit][name] = outcome
}

// create returns nil if the branch has one, or is not there.
func (m *model) create(user string, proposal forge.Proposal) *pull {
	exists := slices.ContainsFunc(m.open(), func(p *pull) bool { return p.IsFrom(proposal.Fork, proposal.Head) })
	if exists || m.tips[proposal.Fork][proposal.Head] == "" {
		return nil
	}
	number := len(m.pulls) + 1
	m.pulls = append(m.pulls, &pull{PullRequest: forge.PullRequest{
		Number: number,
		Title:  proposal.Title,
		Body:   proposal.Body,
		Head:   proposal.Head,
		Base:   proposal.Base,
		Fork:   proposal.Fork,
		Draft:  proposal.IsDraft,
		State:  forge.Open,
		Author: user,
		URL:    "https://forge.example/" + strconv.Itoa(number),
	}})
	m.catchUp()
	return m.find(number)
}

func (m *model) merge(p *pull, isSquash bool) {
	parents := "-p " + p.Base
	if !isSquash {
		parents += " -p " + string(p.Commit)
	}
	m.repos[""].Sh(fmt.Sprintf(`tree=$(git merge-tree --write-tree %[1]s %[2]s)
		git branch -f %[1]s $(git -c user.name=Forge -c user.email=forge@example.com commit-tree %[3]s -m 'Merged #%[4]d' $tree)`,
		p.Base, p.Commit, parents, p.Number))
	p.State = forge.Merged
}

// change is one file of a pull request's diff, with its path before and after.
type change struct{ before, after, hunks string }

func (m *model) changes(p *pull) (files []change) {
	diff := fmt.Sprintf("git diff -M %s...%s", p.Base, p.Commit)
	for line := range strings.Lines(m.repos[""].Sh(diff + " --name-status")) {
		paths := strings.Split(strings.TrimSpace(line), "\t")[1:]
		file := change{before: paths[0], after: paths[len(paths)-1]}
		file.hunks = m.repos[""].Sh(fmt.Sprintf("%s -- '%s' '%s' | sed -n '/^@@/,$p'", diff, file.before, file.after))
		files = append(files, file)
	}
	return files
}

func (m *model) comment(c call, text any) forge.Comment {
	m.lastID++
	c.pull.Updated = time.Now()
	return forge.Comment{ID: m.lastID, Author: c.user, Text: as[string](text), Time: time.Now()}
}

func (m *model) begin(c call, thread forge.Thread, text any) *forge.Thread {
	thread.Comments = []forge.Comment{m.comment(c, text)}
	thread.ID = "thread" + strconv.FormatInt(m.lastID, 10)
	c.pull.threads = append(c.pull.threads, &thread)
	return &thread
}

// thread returns nil for an unknown id.
func (m *model) thread(id any) *forge.Thread {
	for _, p := range m.pulls {
		if i := slices.IndexFunc(p.threads, func(thread *forge.Thread) bool { return thread.ID == id }); i >= 0 {
			return p.threads[i]
		}
	}
	return nil
}

func (p *pull) verdicts() map[string]forge.Verdict {
	verdicts := map[string]forge.Verdict{}
	for _, each := range p.reviews {
		if each.verdict != forge.NoVerdict {
			verdicts[each.Author] = each.verdict
		}
	}
	return verdicts
}

// as is zero for a value that is absent.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

func each[T any](items []T, convert func(T) object) []object {
	converted := []object{}
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// paged returns the page that is asked for, and links to the next as both forges do.
func (c call) paged(items []object) (int, any) {
	query := c.URL.Query()
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "20"))
	if page*size < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		c.header.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, c.Host, c.URL.Path, query.Encode()))
		c.header.Set("X-Next-Page", query.Get("page"))
	}
	return http.StatusOK, items[min(len(items), (page-1)*size):min(len(items), page*size)]
}
