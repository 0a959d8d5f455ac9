package run

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"testing"
	"time"
)

const roleVariable = "BELAY_TEST_ROLE"

// asRole starts the test program again, to [play] a part.
func asRole(ctx context.Context, role string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, os.Args[0], "-test.run=^TestCancelPressesCtrlCAndWaitsForAHook$")
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

// play is git, which starts a hook and ends at the first Ctrl+C, or is that hook.
func play(role string) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	if hookRole, isGit := strings.CutPrefix(role, "git with "); isGit {
		hook := asRole(context.Background(), hookRole)
		hook.Stdout = os.Stdout
		if hook.Start() != nil {
			os.Exit(1)
		}
		<-interrupts
		fmt.Println("git removed its lock")
		os.Exit(1)
	}

	fmt.Println("ready")
	<-interrupts
	if role == "a stubborn hook" {
		time.Sleep(time.Hour)
	}
	time.Sleep(stopGrace + time.Second) // longer than a pipe is waited for
	fmt.Println("the hook put the work back")
	os.Exit(1)
}

func TestCancelPressesCtrlCAndWaitsForAHook(t *testing.T) {
	if role := os.Getenv(roleVariable); role != "" {
		play(role)
	}
	for hook, want := range map[string]string{
		"a tidy hook":     "git removed its lock\nthe hook put the work back\n",
		"a stubborn hook": "git removed its lock\n",
	} {
		t.Run(hook, func(t *testing.T) {
			t.Parallel()
			output, sink, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer output.Close()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			git := asRole(ctx, "git with "+hook)
			git.Stdout = sink
			isolate(git, true)
			if err := git.Start(); err != nil {
				t.Fatal(err)
			}
			sink.Close()

			printed := bufio.NewReader(output)
			if line, err := printed.ReadString('\n'); line != "ready\n" {
				t.Fatalf("got %q, %v", line, err)
			}
			cancel()
			_ = git.Wait()
			// The pipe ends only once the hook has too.
			if rest, _ := io.ReadAll(printed); string(rest) != want {
				t.Errorf("got %q, want %q", rest, want)
			}
		})
	}
}
