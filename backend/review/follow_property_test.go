package review_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/review"
)

// line has an identity, which its text may share with others.
type line struct {
	id   int
	text string
}

// block is like a function: its ends are its own, and between them are lines that every other has too.
type block []line

type file struct {
	path   string
	blocks []block
	// header is the lines at its top that only the main branch writes.
	header int
}

// project is what the agent's worktree should hold.
type project struct {
	reviewer
	random *rapid.T
	files  []*file
	lastID int
}

func (p *project) pick(count int) int { return rapid.IntRange(0, count-1).Draw(p.random, "choice") }

func (p *project) newLine(text string) line {
	p.lastID++
	return line{id: p.lastID, text: strings.ReplaceAll(text, "#", strconv.Itoa(p.lastID))}
}

func (p *project) newBlock() (made block) {
	for _, text := range []string{"func step#() error {", "if err != nil {", "return err", "}", "", "use(value#)", "return err", "} // end #"} {
		made = append(made, p.newLine(text))
	}
	return made
}

// padding keeps the main branch's edits from conflicting with the agent's.
const padding = 5

func (f *file) lines() (all []line) {
	for number := f.header; number > -padding; number-- {
		all = append(all, line{text: fmt.Sprint("// header ", number)})
	}
	return append(all, slices.Concat(f.blocks...)...)
}

func (f *file) writeIn(repo gittest.Repo) {
	var text strings.Builder
	for _, each := range f.lines() {
		text.WriteString(each.text + "\n")
	}
	repo.Write(f.path, text.String())
}

func (p *project) edit() {
	f := p.files[p.pick(len(p.files))]
	at := p.pick(len(f.blocks))
	inner := 1 + p.pick(len(f.blocks[at])-2)
	switch p.pick(7) {
	case 0:
		f.blocks = slices.Insert(f.blocks, at, p.newBlock())
	case 1:
		if len(f.blocks) > 3 {
			f.blocks = slices.Delete(f.blocks, at, at+1)
		}
	case 2:
		moved := f.blocks[at]
		f.blocks = slices.Delete(f.blocks, at, at+1)
		f.blocks = slices.Insert(f.blocks, p.pick(len(f.blocks)+1), moved)
	case 3:
		f.blocks[at] = slices.Insert(f.blocks[at], inner, p.newLine("log(#)"))
	case 4:
		f.blocks[at][inner] = p.newLine("rewritten(#)")
	case 5:
		f.blocks[at][inner].text = "\t" + f.blocks[at][inner].text
	case 6:
		old := f.path
		f.path = p.newLine("moved/file#.go").text
		p.topic.Sh("rm " + old)
	}
	f.writeIn(p.topic)
}

// rebase adds a line to one file on the main branch, if git can carry that over.
func (p *project) rebase() {
	f := p.files[p.pick(len(p.files))]
	if p.Sh("ls "+f.path+" 2>/dev/null || true") != "" {
		f.header++
		p.Sh(fmt.Sprintf("sed -i '1i // header %d' %s; git commit -qam Upstream", f.header, f.path))
	}
	p.topic.Sh("git add -A; git commit -q --allow-empty -m Work; git reset -q --soft $(git merge-base main HEAD); git commit -q --allow-empty -m Work; git rebase -q main")
}

// placeOf is empty for a line that has gone.
func (p *project) placeOf(id int) string {
	for _, f := range p.files {
		if i := slices.IndexFunc(f.lines(), func(each line) bool { return each.id == id }); i >= 0 {
			return fmt.Sprintf("%s:%d", f.path, i+1)
		}
	}
	return ""
}

func TestAThreadIsOnItsLineOrOutdated(t *testing.T) {
	t.Parallel()
	cases := 6
	if gittest.IsFull() {
		cases = 100
	}
	var followed, givenUp, gone atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d on their line, %d outdated although it is there, %d outdated with it gone", followed.Load(), givenUp.Load(), gone.Load())
		if givenUp.Load()*10 > followed.Load() {
			t.Error("too many were given up")
		}
	})
	gittest.CheckWith(t, cases, func(t *testing.T, random *rapid.T) {
		p := &project{reviewer: withTopic(t), random: random}
		for _, path := range []string{"one.go", "two.go"} {
			f := &file{path: path, blocks: []block{p.newBlock(), p.newBlock(), p.newBlock(), p.newBlock(), p.newBlock()}}
			f.writeIn(p.Repo)
			p.files = append(p.files, f)
		}
		p.Sh("git add -A; git commit -qm Files; git -C ../topic merge -q main")

		lineOf := map[string]int{}
		for round := range 8 {
			f := p.files[p.pick(len(p.files))]
			number := f.header + padding + p.pick(len(slices.Concat(f.blocks...)))
			lineOf[p.comment(review.Spot{Path: git.Path(f.path), Line: number + 1})] = f.lines()[number].id
			for range 3 {
				p.edit()
			}
			if round%3 == 1 {
				p.rebase()
				p.CollectGarbage()
			}
			for _, thread := range p.read(ofTopic).Threads {
				switch want := p.placeOf(lineOf[thread.ID]); {
				case thread.Outdated && want == "":
					gone.Add(1)
				case thread.Outdated:
					givenUp.Add(1)
				case fmt.Sprintf("%s:%d", thread.Path, thread.Line) == want:
					followed.Add(1)
				default:
					t.Fatalf("round %d: %q is at %s:%d, want %q", round, thread.Code, thread.Path, thread.Line, want)
				}
			}
		}
	})
}
