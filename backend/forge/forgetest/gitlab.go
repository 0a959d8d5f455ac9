package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/git/gittest"
)

// GitLab stands in for one's own server. observe is told of each exchange.
func GitLab(t *testing.T, observe func(Exchange)) Site {
	routes := func(m *model) map[string]route { return gitLab{m, t, map[string]object{}}.routes() }
	return standIn(t, "gitlab", "refs/merge-requests/%d/head", routes, observe)
}

type gitLab struct {
	*model
	t *testing.T
	// positions are by the id of a thread.
	positions map[string]object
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
		"GET" + one:                         func(c call) (int, any) { return http.StatusOK, g.whole(c.pull) },
		"GET" + project + "/merge_requests": func(c call) (int, any) { return c.paged(each(g.open(), gitLabRequest)) },
		"GET" + project + "/repository/commits/{commit}/statuses": g.statuses,
		"GET" + one + "/discussions":                              func(c call) (int, any) { return c.paged(each(c.pull.threads, g.discussion)) },
		"GET" + one + "/diffs":                                    func(c call) (int, any) { return c.paged(g.diffs(c.pull)) },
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
			return http.StatusOK, g.discussion(thread)
		},
		"PUT" + one: func(c call) (int, any) {
			c.pull.Base = as[string](c.body["target_branch"])
			return http.StatusOK, g.whole(c.pull)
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
	}
}

// whole has what a list leaves out.
func (g gitLab) whole(p *pull) object {
	request := gitLabRequest(p)
	request["diff_refs"] = g.diffRefs(p)
	return request
}

// diffRefs is nil once the base has been deleted.
func (g gitLab) diffRefs(p *pull) object {
	start := g.tips[""][p.Base]
	if start == "" {
		return nil
	}
	base := g.repos[""].Sh(fmt.Sprintf("git merge-base %s %s", start, p.Commit))
	return object{"base_sha": base, "start_sha": string(start), "head_sha": string(p.Commit)}
}

func (g gitLab) diffs(p *pull) []object {
	return each(g.changes(p), func(file change) object {
		return object{"old_path": file.before, "new_path": file.after, "diff": file.hunks}
	})
}

// canPlace wants the diff's own commits and paths, one number for a line that has changed, and both for any other.
func (g gitLab) canPlace(p *pull, at object) bool {
	for name, commit := range g.diffRefs(p) {
		if at[name] != commit {
			return false
		}
	}
	isFile := func(file object) bool {
		return file["old_path"] == at["old_path"] && file["new_path"] == at["new_path"]
	}
	if !slices.ContainsFunc(g.diffs(p), isFile) {
		return false
	}
	whole := g.repos[""].Sh(fmt.Sprintf("git diff -M -U9999 %s...%s -- '%s' '%s' | sed -n '/^@@/,$p'", p.Base, p.Commit, at["old_path"], at["new_path"]))
	asked := [2]float64{as[float64](at["old_line"]), as[float64](at["new_line"])}
	var before, after float64
	for row := range strings.Lines(whole) {
		var numbers [2]float64
		if row[0] == ' ' || row[0] == '-' {
			before++
			numbers[0] = before
		}
		if row[0] == ' ' || row[0] == '+' {
			after++
			numbers[1] = after
		}
		if numbers == asked {
			return true
		}
	}
	return false
}

func (g gitLab) discussion(thread *forge.Thread) object {
	return object{"id": thread.ID, "notes": each(thread.Comments, func(c forge.Comment) object {
		note := object{"id": c.ID, "body": c.Text, "author": object{"username": c.Author}, "created_at": c.Time, "resolved": thread.Resolved}
		if at := g.positions[thread.ID]; at != nil {
			note["position"] = at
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
		return http.StatusCreated, g.whole(made)
	}
	return refused(http.StatusConflict, "Another open merge request already exists for this source branch")
}

func (g gitLab) discuss(c call) (int, any) {
	at := as[object](c.body["position"])
	if at != nil && !g.canPlace(c.pull, at) {
		return refused(http.StatusBadRequest, "The diff has no such line")
	}
	thread := g.begin(c, forge.Thread{}, g.textOf(c.body["body"]))
	g.positions[thread.ID] = at
	return http.StatusCreated, g.discussion(thread)
}

func (g gitLab) reply(c call) (int, any) {
	thread := g.thread(c.PathValue("id"))
	thread.Comments = append(thread.Comments, g.comment(c, g.textOf(c.body["body"])))
	return http.StatusCreated, object{"id": g.lastID}
}

func (c call) isMember() bool { return c.user == Author || c.user == Reviewer }

func (g gitLab) approve(c call) (int, any) {
	if !c.isMember() {
		return refused(http.StatusUnauthorized, "401 Unauthorized")
	}
	if c.body["sha"] != string(c.pull.Commit) {
		return refused(http.StatusConflict, "SHA does not match HEAD of source branch")
	}
	c.pull.reviews = append(c.pull.reviews, review{Comment: g.comment(c, ""), verdict: forge.Approved})
	return http.StatusCreated, object{"approved": true}
}

func (g gitLab) requestChanges(c call) (int, any) {
	c.pull = g.find(gittest.Must(strconv.Atoi(as[string](as[object](c.body["variables"])["iid"]))))
	c.pull.reviews = append(c.pull.reviews, review{Comment: g.comment(c, ""), verdict: forge.ChangesRequested})
	return http.StatusOK, object{"data": object{"mergeRequestRequestChanges": object{"errors": []string{}}}}
}

func (g gitLab) accept(c call) (int, any) {
	if !c.isMember() {
		return refused(http.StatusUnauthorized, "401 Unauthorized")
	}
	if c.body["sha"] != string(c.pull.Commit) {
		return refused(http.StatusConflict, "SHA does not match HEAD of source branch")
	}
	g.merge(c.pull, as[bool](c.body["squash"]))
	return http.StatusOK, g.whole(c.pull)
}
