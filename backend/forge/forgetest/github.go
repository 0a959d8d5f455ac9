package forgetest

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/view/diff"
)

// GitHub stands in for an Enterprise server. observe is told of each exchange.
func GitHub(t *testing.T, observe func(Exchange)) Site {
	return standIn(t, "github", "refs/pull/%d/head", func(m *model) map[string]route { return gitHub{m}.routes() }, observe)
}

type gitHub struct{ *model }

var gitHubStates = map[forge.Verdict]string{forge.NoVerdict: "COMMENTED", forge.Approved: "APPROVED", forge.ChangesRequested: "CHANGES_REQUESTED"}

func (g gitHub) routes() map[string]route {
	const repo = " /api/v3/repos/" + Path
	const one = repo + "/pulls/{number}"
	return map[string]route{
		"GET /api/v3/user":  func(c call) (int, any) { return http.StatusOK, object{"login": c.user} },
		"POST /api/graphql": g.graph,
		"GET" + repo:        func(call) (int, any) { return http.StatusOK, object{"default_branch": "main"} },
		"GET" + one:         func(c call) (int, any) { return http.StatusOK, gitHubPull(c.pull) },
		"GET" + repo + "/commits/{commit}/status":     func(call) (int, any) { return http.StatusOK, object{"statuses": []object{}} },
		"GET" + repo + "/commits/{commit}/check-runs": g.checkRuns,
		"GET" + repo + "/issues/{number}/comments":    func(c call) (int, any) { return c.paged(gitHubComments(c.pull, false)) },
		"GET" + one + "/comments":                     func(c call) (int, any) { return c.paged(gitHubComments(c.pull, true)) },
		"GET" + one + "/reviews":                      func(c call) (int, any) { return c.paged(each(c.pull.reviews, gitHubReview)) },
		"GET" + one + "/files":                        func(c call) (int, any) { return c.paged(each(g.changes(c.pull), gitHubFile)) },
		"POST" + repo + "/pulls":                      g.createPull,
		"POST" + repo + "/issues/{number}/comments":   g.commentOnWhole,
		"POST" + one + "/reviews":                     g.createReview,
		"POST" + one + "/comments":                    g.reply,
		"PUT" + one + "/merge":                        g.mergePull,
		"PATCH" + one: func(c call) (int, any) {
			c.pull.Base = as[string](c.body["base"])
			return http.StatusOK, gitHubPull(c.pull)
		},
	}
}

func gitHubPull(p *pull) object {
	return object{
		"number":     p.Number,
		"title":      p.Title,
		"body":       p.Body,
		"state":      strings.Replace(string(p.State), "merged", "closed", 1),
		"merged":     p.State == forge.Merged,
		"draft":      p.Draft,
		"html_url":   p.URL,
		"updated_at": p.Updated,
		"user":       object{"login": p.Author},
		"head":       object{"ref": p.Head, "sha": p.Commit, "repo": object{"full_name": cmp.Or(p.Fork, Path)}},
		"base":       object{"ref": p.Base, "repo": object{"full_name": Path}},
	}
}

func gitHubFile(file change) object { return object{"filename": file.after, "patch": file.hunks} }

func gitHubComment(c forge.Comment) object {
	return object{"id": c.ID, "body": c.Text, "user": object{"login": c.Author}, "created_at": c.Time}
}

func gitHubComments(p *pull, areOnLines bool) []object {
	comments := []object{}
	for _, thread := range p.threads {
		for i, c := range thread.Comments {
			comment := gitHubComment(c)
			if areOnLines {
				side := map[bool]string{true: "LEFT", false: "RIGHT"}[thread.Removed]
				maps.Copy(comment, object{"path": thread.Path, "original_line": thread.Line, "original_commit_id": thread.Commit, "side": side})
			}
			if i > 0 {
				comment["in_reply_to_id"] = thread.Comments[0].ID
			}
			if areOnLines == (thread.Path != "") {
				comments = append(comments, comment)
			}
		}
	}
	return comments
}

func gitHubReview(r review) object {
	return object{
		"id":           r.ID,
		"body":         r.Text,
		"user":         object{"login": r.Author},
		"submitted_at": r.Time,
		"state":        gitHubStates[r.verdict],
		"commit_id":    r.commit,
	}
}

func (g gitHub) checkRuns(c call) (int, any) {
	runs := []object{}
	for name, outcome := range g.checks[git.Hash(c.PathValue("commit"))] {
		job := object{"name": name, "status": "completed", "conclusion": outcome, "output": object{"summary": "About " + name}}
		if outcome == forge.Pending {
			maps.Copy(job, object{"status": "in_progress", "conclusion": nil})
		}
		runs = append(runs, job)
	}
	return http.StatusOK, object{"total_count": len(runs), "check_runs": runs}
}

func (g gitHub) createPull(c call) (int, any) {
	proposal := forge.Proposal{Title: as[string](c.body["title"]), Body: as[string](c.body["body"]), Base: as[string](c.body["base"])}
	head, isFork := strings.CutPrefix(as[string](c.body["head"]), Reviewer+":")
	proposal.Head = head
	proposal.IsDraft = as[bool](c.body["draft"])
	if isFork {
		proposal.Fork = ForkPath
	}
	if made := g.create(c.user, proposal); made != nil {
		return http.StatusCreated, gitHubPull(made)
	}
	return refused(http.StatusUnprocessableEntity, "Validation Failed")
}

func (g gitHub) commentOnWhole(c call) (int, any) {
	return http.StatusCreated, gitHubComment(g.begin(c, forge.Thread{}, c.body["body"]).Comments[0])
}

func (g gitHub) createReview(c call) (int, any) {
	verdicts := map[any]forge.Verdict{"COMMENT": forge.NoVerdict, "APPROVE": forge.Approved, "REQUEST_CHANGES": forge.ChangesRequested}
	made := review{Comment: g.comment(c, c.body["body"]), verdict: verdicts[c.body["event"]], commit: c.pull.Commit}
	if c.user == c.pull.Author && made.verdict != forge.NoVerdict {
		return refused(http.StatusUnprocessableEntity, "Can not approve your own pull request")
	}
	comments := as[[]any](c.body["comments"])
	if made.verdict == forge.NoVerdict && made.Text == "" && len(comments) == 0 {
		return refused(http.StatusUnprocessableEntity, "Body is required")
	}
	for _, item := range comments {
		if !g.shows(c.pull, gitHubPlace(item)) {
			return refused(http.StatusUnprocessableEntity, "Line could not be resolved")
		}
	}
	c.pull.reviews = append(c.pull.reviews, made)
	for _, item := range comments {
		thread := gitHubPlace(item)
		thread.Commit = git.Hash(as[string](c.body["commit_id"]))
		g.begin(c, thread, as[object](item)["body"])
	}
	return http.StatusOK, gitHubReview(made)
}

func gitHubPlace(comment any) forge.Thread {
	given := as[object](comment)
	return forge.Thread{Path: git.Path(as[string](given["path"])), Line: int(as[float64](given["line"])), Removed: given["side"] == "LEFT"}
}

// shows reports whether a pull request's diff has a line.
func (g gitHub) shows(p *pull, at forge.Thread) bool {
	for _, file := range g.changes(p) {
		for _, hunk := range diff.Parse([]byte(file.hunks), diff.Options{}).Hunks {
			isIt := func(line diff.Line) bool {
				return at.Removed && line.Old == at.Line || !at.Removed && line.New == at.Line
			}
			if file.after == string(at.Path) && slices.ContainsFunc(hunk.Lines, isIt) {
				return true
			}
		}
	}
	return false
}

func (g gitHub) reply(c call) (int, any) {
	thread := g.thread(fmt.Sprint("thread", c.body["in_reply_to"]))
	comment := g.comment(c, c.body["body"])
	thread.Comments = append(thread.Comments, comment)
	return http.StatusCreated, gitHubComment(comment)
}

func (g gitHub) mergePull(c call) (int, any) {
	if c.body["sha"] != string(c.pull.Commit) {
		return refused(http.StatusConflict, "Head branch was modified")
	}
	g.merge(c.pull, c.body["merge_method"] != "merge")
	return http.StatusOK, object{"merged": true}
}

// graph goes by an operation's name.
func (g gitHub) graph(c call) (int, any) {
	given := as[object](c.body["variables"])
	name, _, _ := strings.Cut(strings.Fields(as[string](c.body["query"]))[1], "(")
	var data object
	switch name {
	case "List":
		data = object{"repository": object{"pullRequests": connection(each(g.open(), g.listed), given["after"])}}
	case "Threads":
		threads := slices.Clone(g.find(int(as[float64](given["number"]))).threads)
		nodes := each(slices.DeleteFunc(threads, func(t *forge.Thread) bool { return t.Path == "" }), func(t *forge.Thread) object {
			first := object{"fullDatabaseId": strconv.FormatInt(t.Comments[0].ID, 10)}
			return object{"id": t.ID, "isResolved": t.Resolved, "comments": object{"nodes": []object{first}}}
		})
		data = object{"repository": object{"pullRequest": object{"reviewThreads": connection(nodes, given["after"])}}}
	default:
		g.thread(given["id"]).Resolved = name == "Resolve"
		field := map[string]string{"Resolve": "resolveReviewThread", "Reopen": "unresolveReviewThread"}[name]
		data = object{field: object{"thread": object{"id": given["id"]}}}
	}
	return http.StatusOK, object{"data": data}
}

func connection(nodes []object, after any) object {
	const size = 50
	start, _ := strconv.Atoi(as[string](after))
	end := min(len(nodes), start+size)
	return object{"nodes": nodes[start:end], "pageInfo": object{"hasNextPage": end < len(nodes), "endCursor": strconv.Itoa(end)}}
}

func (g gitHub) listed(p *pull) object {
	var checks []forge.Check
	for _, outcome := range g.checks[p.Commit] {
		checks = append(checks, forge.Check{Outcome: outcome})
	}
	var rollup any
	if len(checks) > 0 {
		rollup = object{"state": strings.ToUpper(string(forge.OutcomeOf(checks)))}
	}
	opinions := each(slices.Collect(maps.Values(p.verdicts())), func(v forge.Verdict) object { return object{"state": gitHubStates[v]} })
	return object{
		"number":                   p.Number,
		"title":                    p.Title,
		"url":                      p.URL,
		"isDraft":                  p.Draft,
		"updatedAt":                p.Updated,
		"author":                   object{"login": p.Author},
		"headRefName":              p.Head,
		"headRefOid":               p.Commit,
		"baseRefName":              p.Base,
		"isCrossRepository":        p.Fork != "",
		"headRepository":           object{"nameWithOwner": cmp.Or(p.Fork, Path)},
		"reviewRequests":           object{"nodes": []object{}},
		"latestOpinionatedReviews": object{"nodes": opinions},
		"commits":                  object{"nodes": []object{{"commit": object{"statusCheckRollup": rollup}}}},
	}
}
