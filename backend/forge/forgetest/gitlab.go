package forgetest

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/git/gittest"
)

// GitLab stands in for one's own server. observe is told of each exchange.
func GitLab(t *testing.T, observe func(Exchange)) Site {
	return standIn(t, "gitlab", "refs/merge-requests/%d/head", func(m *model) map[string]route { return gitLab{m, t}.routes() }, observe)
}

type gitLab struct {
	*model
	t *testing.T
}

// projectIDs are by a pull request's fork.
var projectIDs = map[string]int{"": 1, ForkPath: 2}

func (g gitLab) routes() map[string]route {
	const project = " /api/v4/projects/{project}"
	const one = project + "/merge_requests/{number}"
	return map[string]route{
		"GET /api/v4/user":                  func(c call) (int, any) { return http.StatusOK, object{"username": c.user} },
		"POST /api/graphql":                 g.requestChanges,
		"GET" + project:                     gitLabProject,
		"GET" + one:                         func(c call) (int, any) { return http.StatusOK, gitLabRequest(c.pull) },
		"GET" + project + "/merge_requests": func(c call) (int, any) { return c.paged(each(g.open(), gitLabRequest)) },
		"GET" + project + "/repository/commits/{commit}/statuses": g.statuses,
		"GET" + one + "/discussions":                              func(c call) (int, any) { return c.paged(each(c.pull.threads, gitLabDiscussion)) },
		"GET" + one + "/approvals":                                gitLabApprovals,
		"GET" + one + "/reviewers":                                gitLabReviewers,
		"POST" + project + "/merge_requests":                      g.createRequest,
		"POST" + one + "/discussions":                             g.discuss,
		"POST" + one + "/discussions/{id}/notes":                  g.reply,
		"POST" + one + "/approve":                                 g.approve,
		"PUT" + one + "/merge":                                    g.accept,
		"PUT" + one + "/discussions/{id}": func(c call) (int, any) {
			thread := g.thread(c.PathValue("id"))
			thread.Resolved = as[bool](c.body["resolved"])
			return http.StatusOK, gitLabDiscussion(thread)
		},
		"PUT" + one: func(c call) (int, any) {
			c.pull.Base = as[string](c.body["target_branch"])
			return http.StatusOK, gitLabRequest(c.pull)
		},
	}
}

func gitLabProject(c call) (int, any) {
	if c.PathValue("project") == Path {
		return http.StatusOK, object{"id": projectIDs[""], "path_with_namespace": Path, "default_branch": "main"}
	}
	return http.StatusOK, object{"id": projectIDs[ForkPath], "path_with_namespace": ForkPath}
}

func gitLabRequest(p *pull) object {
	return object{
		"iid":               p.Number,
		"title":             p.Title,
		"description":       p.Body,
		"state":             strings.Replace(string(p.State), "open", "opened", 1),
		"draft":             strings.HasPrefix(p.Title, "Draft:"),
		"web_url":           p.URL,
		"updated_at":        p.Updated,
		"author":            object{"username": p.Author},
		"source_branch":     p.Head,
		"target_branch":     p.Base,
		"source_project_id": projectIDs[p.Fork],
		"target_project_id": projectIDs[""],
		"sha":               p.Commit,
		"diff_refs":         object{"head_sha": p.Commit},
	}
}

func gitLabDiscussion(thread *forge.Thread) object {
	return object{"id": thread.ID, "notes": each(thread.Comments, func(c forge.Comment) object {
		note := object{"id": c.ID, "body": c.Text, "author": object{"username": c.Author}, "created_at": c.Time, "resolved": thread.Resolved}
		if thread.Path != "" {
			side := map[bool]string{true: "old_line", false: "new_line"}[thread.Removed]
			note["position"] = object{"new_path": thread.Path, side: thread.Line, "head_sha": thread.Commit}
		}
		return note
	})}
}

func gitLabApprovals(c call) (int, any) {
	approvers := []object{}
	for name, verdict := range c.pull.verdicts() {
		if verdict == forge.Approved {
			approvers = append(approvers, object{"user": object{"username": name}})
		}
	}
	return http.StatusOK, object{"approved_by": approvers}
}

func gitLabReviewers(c call) (int, any) {
	states := map[forge.Verdict]string{forge.Approved: "approved", forge.ChangesRequested: "requested_changes"}
	reviewers := []object{}
	for name, verdict := range c.pull.verdicts() {
		reviewers = append(reviewers, object{"user": object{"username": name}, "state": states[verdict]})
	}
	return http.StatusOK, reviewers
}

func (g gitLab) statuses(c call) (int, any) {
	words := map[forge.Outcome]string{forge.Passed: "success", forge.Pending: "running", forge.Failed: "failed"}
	statuses := []object{}
	for name, outcome := range g.checks[git.Hash(c.PathValue("commit"))] {
		statuses = append(statuses, object{"name": name, "status": words[outcome], "description": "About " + name})
	}
	return c.paged(statuses)
}

// textOf fails the test for a text that the server would take as a command.
func (g gitLab) textOf(value any) string {
	text := as[string](value)
	if strings.Contains("\n"+text, "\n/merge") {
		g.t.Errorf("%q would merge it", text)
	}
	return text
}

func (g gitLab) createRequest(c call) (int, any) {
	proposal := forge.Proposal{
		Title: as[string](c.body["title"]),
		Body:  g.textOf(c.body["description"]),
		Head:  as[string](c.body["source_branch"]),
		Base:  as[string](c.body["target_branch"]),
	}
	if c.PathValue("project") == ForkPath && int(as[float64](c.body["target_project_id"])) == projectIDs[""] {
		proposal.Fork = ForkPath
	}
	if made := g.create(c.user, proposal); made != nil {
		return http.StatusCreated, gitLabRequest(made)
	}
	return refused(http.StatusConflict, "Another open merge request already exists for this source branch")
}

func (g gitLab) discuss(c call) (int, any) {
	at := as[object](c.body["position"])
	thread := forge.Thread{
		Path:    git.Path(as[string](at["new_path"])),
		Line:    int(as[float64](at["new_line"]) + as[float64](at["old_line"])),
		Removed: at["old_line"] != nil,
		Commit:  git.Hash(as[string](at["head_sha"])),
	}
	return http.StatusCreated, gitLabDiscussion(g.begin(c, thread, g.textOf(c.body["body"])))
}

func (g gitLab) reply(c call) (int, any) {
	thread := g.thread(c.PathValue("id"))
	thread.Comments = append(thread.Comments, g.comment(c, g.textOf(c.body["body"])))
	return http.StatusCreated, object{"id": g.lastID}
}

func (g gitLab) approve(c call) (int, any) {
	c.pull.reviews = append(c.pull.reviews, review{Comment: g.comment(c, ""), verdict: forge.Approved})
	return http.StatusCreated, object{"approved": true}
}

func (g gitLab) requestChanges(c call) (int, any) {
	c.pull = g.find(gittest.Must(strconv.Atoi(as[string](as[object](c.body["variables"])["iid"]))))
	c.pull.reviews = append(c.pull.reviews, review{Comment: g.comment(c, ""), verdict: forge.ChangesRequested})
	return http.StatusOK, object{"data": object{"mergeRequestRequestChanges": object{"errors": []string{}}}}
}

func (g gitLab) accept(c call) (int, any) {
	if c.body["sha"] != string(c.pull.Commit) {
		return refused(http.StatusConflict, "SHA does not match HEAD of source branch")
	}
	g.merge(c.pull, as[bool](c.body["squash"]))
	return http.StatusOK, gitLabRequest(c.pull)
}
