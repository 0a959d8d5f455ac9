//go:build unix

package connect_test

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"belay/backend/forge"
	"belay/backend/forge/connect"
	"belay/backend/forge/forgetest"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/platform/settings"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func hostsWith(t *testing.T, forges string) *connect.Hosts {
	home := gittest.Repo{T: t, Dir: t.TempDir()}
	home.Write("settings.json", `{"forges": [`+forges+`]}`)
	return &connect.Hosts{Settings: settings.HomeIn(home.Dir).Settings()}
}

// withPrograms puts scripts on the PATH, by name.
func withPrograms(t *testing.T, scripts map[string]string) {
	folder := gittest.Repo{T: t, Dir: t.TempDir()}
	for name, script := range scripts {
		folder.Write(name, "#!/bin/sh\n"+script)
	}
	folder.Sh("chmod +x *")
	t.Setenv("PATH", folder.Dir+":"+os.Getenv("PATH"))
}

func TestAForgeIsRecognisedFromTheRemote(t *testing.T) {
	withPrograms(t, map[string]string{"ssh": `[ "$3" = work ] && echo hostname ssh.github.com`})
	hosts := hostsWith(t, `{"kind": " GitLab", "url": "Git.Example.com/lab/"}, {"kind": "forgejo", "url": "http://127.0.0.1:3000/api/v1"}`)
	repo := gittest.New(t)
	repo.Sh("git remote add origin nowhere; git config url.https://github.com/.insteadOf gh:")
	for address, want := range map[string]string{
		"https://user:secret@GitHub.com/team/shop.git/": "github https://github.com team/shop false",
		"git@github.com:team/shop.git":                  "github https://github.com team/shop false",
		"ssh://git@ssh.github.com:443/team/shop":        "github https://github.com team/shop false",
		"work:team/shop":                                "github https://github.com team/shop false",
		"gh:team/shop":                                  "github https://github.com team/shop false",
		"https://git.example.com/lab/team/sub/shop.git": "gitlab https://git.example.com/lab team/sub/shop true",
		"ssh://git@git.example.com:2222/team/shop.git":  "gitlab https://git.example.com/lab team/shop true",
		"http://127.0.0.1:3000/team/shop":               "gitea http://127.0.0.1:3000 team/shop true",
		"http://127.0.0.1:3001/team/shop":               "   false",
		"https://github.com.example.com/team/shop":      "   false",
		"../github.com/team/shop":                       "   false",
	} {
		repo.Sh("git config remote.origin.url " + address)
		at, _ := hosts.Locate(t.Context(), gittest.Must(git.Open(t.Context(), repo.Dir)))
		if got := fmt.Sprintf("%s %s %s %v", at.Kind, at.URL, at.Path, at.IsConnected); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}

func TestNoTokenIsLookedForWithoutConsentOrEncryption(t *testing.T) {
	repo := gittest.New(t)
	repo.Sh("git remote add origin nowhere; git config credential.helper '!touch asked'")
	hosts := hostsWith(t, `{"kind": "gitea", "url": "http://git.example.com"}`)
	for address, want := range map[string]error{"https://codeberg.org/a/b": forge.ErrNotConnected, "http://git.example.com/a/b": forge.ErrPlainHTTP} {
		repo.Sh("git config remote.origin.url " + address)
		opened := gittest.Must(git.Open(t.Context(), repo.Dir))
		if _, err := hosts.Open(t.Context(), opened, gittest.Must(hosts.Locate(t.Context(), opened))); !errors.Is(err, want) {
			t.Errorf("%s: got %v", address, err)
		}
	}
	repo.Expect("ls", "")
}

func TestTheTokenIsThePastedOneOrTheProgramsOrGits(t *testing.T) {
	for _, name := range []string{"GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITLAB_TOKEN", "JOB_TOKEN", "CI_JOB_TOKEN"} {
		t.Setenv(name, "token-of-another-host")
	}
	for program, newSite := range map[string]func(*testing.T, func(forgetest.Exchange)) forgetest.Site{"gh": forgetest.GitHub, "glab": forgetest.GitLab} {
		t.Run(program, func(t *testing.T) {
			site := newSite(t, func(forgetest.Exchange) {})
			clone := site.Clone(t, forgetest.Author)
			hosts := site.Hosts(t)
			expectUser := func(want string) {
				t.Helper()
				repo := gittest.Must(git.Open(t.Context(), clone.Dir))
				server := gittest.Must(hosts.Open(t.Context(), repo, gittest.Must(hosts.Locate(t.Context(), repo))))
				if about, err := server.About(t.Context()); about.User != want {
					t.Errorf("got %q, %v", about.User, err)
				}
			}
			withPrograms(t, map[string]string{program: "exit 1"})
			expectUser(forgetest.Author)
			withPrograms(t, map[string]string{"glab": "echo password=token-of-any-host"})
			expectUser(forgetest.Author)
			withPrograms(t, map[string]string{
				"gh":   "echo token-of-program$GH_TOKEN$GH_ENTERPRISE_TOKEN",
				"glab": "grep -q host=127 && echo password=token-of-program$GITLAB_TOKEN$JOB_TOKEN$CI_JOB_TOKEN",
			})
			expectUser("program")
			if err := hosts.Connect(t.Context(), site.Kind, site.URL, " token-of-pasted\n"); err != nil {
				t.Fatal(err)
			}
			expectUser("pasted")
		})
	}
}
