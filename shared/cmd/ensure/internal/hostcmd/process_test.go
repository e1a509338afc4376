package hostcmd_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func parseState(t *testing.T, lab *testlab.Lab) *state.File {
	t.Helper()
	file, err := state.Parse([]byte(lab.Read(lab.State)))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func start(t *testing.T, lab *testlab.Lab, args ...string) *exec.Cmd {
	t.Helper()
	cmd := lab.Command("ensure", args...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	return cmd
}

func await(t *testing.T, lab *testlab.Lab, name string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !lab.Exists(name); time.Sleep(100 * time.Microsecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s never appeared", name)
		}
	}
}

func TestFiftyProcessesLeaveFiftyLinesAndClaims(t *testing.T) {
	lab := testlab.New(t)
	var writers []*exec.Cmd
	for i := range 50 {
		writers = append(writers, start(t, lab, "line", "new/dir/f", fmt.Sprintf("key%d yes", i)))
	}
	for _, writer := range writers {
		if err := writer.Wait(); err != nil {
			t.Error(err)
		}
	}
	lines, claims := strings.Count(lab.Read("new/dir/f"), "\n"), len(parseState(t, lab).Get(lab.Path("new/dir/f")).Claims)
	if lines != 50 || claims != 50 {
		t.Errorf("%d lines and %d claims, want 50 of each", lines, claims)
	}
}

func TestSignalLeavesNoLock(t *testing.T) {
	const linger = "touch started; exec sleep 60"
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		for _, args := range [][]string{{"apply", "site.yml"}, {"lock", "run", "--", "sh", "-c", linger}} {
			t.Run(args[0]+"/"+signal.String(), func(t *testing.T) {
				lab := testlab.New(t)
				lab.Write("site.yml", `resources: [{kind: file, path: d/f, content: x, validate: "sh -c '`+linger+`' %s"}]`)
				cmd := lab.Command("ensure", args...)
				cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // away from any terminal
				if err := cmd.Start(); err != nil {
					t.Fatal(err)
				}
				await(t, lab, "started")
				if !lab.Exists(lab.State + ".lock") {
					t.Error("the lock is not held during the run")
				}
				_ = cmd.Process.Signal(signal)
				if err := cmd.Wait(); err == nil || lab.Exists(lab.State+".lock") || lab.Exists("d") {
					t.Errorf("ended with %v; lock left: %v; directory left: %v", err, lab.Exists(lab.State+".lock"), lab.Exists("d"))
				}
			})
		}
	}
}

func TestKilledWriterLeavesWholeFiles(t *testing.T) {
	lab := testlab.New(t)
	names := []string{"d/a", "d/b", "d/e/c", "d/e/f"}
	versions := []string{strings.Repeat("old\n", 20_000), strings.Repeat("newer\n", 20_000)}
	for v, content := range versions {
		site := "resources:\n"
		for _, name := range names {
			site += fmt.Sprintf("- {kind: file, path: %s, source: %s}\n", name, lab.Write(fmt.Sprint("source", v), content))
		}
		lab.Write(fmt.Sprint("site", v), site)
	}
	// The lock's life is the window in which a kill can do harm.
	first := start(t, lab, "apply", "site0")
	await(t, lab, filepath.Dir(lab.State))
	began := time.Now()
	_ = first.Wait()
	window := time.Since(began)

	random := rand.New(rand.NewPCG(1, 1))
	for kills, round := 0, 1; kills < 40; round++ {
		site := fmt.Sprint("site", round%2)
		writer := start(t, lab, "apply", site)
		ended := make(chan error, 1)
		go func() { ended <- writer.Wait() }()
		for len(ended) == 0 && !lab.Exists(lab.State+".lock") {
			time.Sleep(50 * time.Microsecond)
		}
		time.Sleep(time.Duration(random.Int64N(int64(window) + 1)))
		_ = writer.Process.Kill()
		if <-ended != nil && lab.Exists(lab.State+".lock") {
			kills, window = kills+1, window+window/20
		} else {
			window -= window / 5
		}
		if round > 5000 {
			t.Fatalf("only %d kills landed", kills)
		}

		for _, name := range names {
			if !slices.Contains(versions, lab.Read(name)) {
				t.Fatalf("round %d: %s is neither old nor new", round, name)
			}
		}
		parseState(t, lab)
		lab.MustRun("ensure", "apply", site)
		for _, name := range names {
			if lab.Read(name) != versions[round%2] {
				t.Fatalf("round %d: %s did not converge", round, name)
			}
		}
		for dir, want := range map[string]int{"d": 3, "d/e": 2, filepath.Dir(lab.State): len([]string{"state", "intent", "history", "named"})} {
			if found, _ := os.ReadDir(lab.Path(dir)); len(found) != want {
				t.Fatalf("round %d: leftovers in %s: %v", round, dir, found)
			}
		}
	}
	lab.MustRun("ensure", "drift")
}

func TestBatchWithAFolderThatCannotBeWrittenChangesNothing(t *testing.T) {
	lab := testlab.New(t)
	lab.Write("shut/f", "")
	lab.Write("shut/d/f", "")
	lab.Write("a", "old")
	lab.BecomeOrdinary()
	ensure := lab.Share(testlab.Built(t, "ensure"))
	lab.MustRun("chmod", "555", "shut")
	t.Cleanup(func() { _ = os.Chmod(lab.Path("shut"), 0o755) })
	for _, entry := range []string{"link, path: shut/l, target: f", "file, path: shut/f, state: absent", "dir, path: shut/d, state: absent, recursive: true"} {
		lab.Write("site.yml", "resources: [{kind: file, path: a, content: new}, {kind: "+entry+"}, {kind: file, path: z, content: new}]")
		out := lab.Run(ensure, "apply", "site.yml")
		if out.Code != 1 || !strings.Contains(out.Stderr, "permission denied") || lab.Read("a") != "old" || lab.Exists("z") || !lab.Exists("shut/d/f") {
			t.Errorf("%s: exit %d, or something has changed:\n%s", entry, out.Code, out)
		}
	}
}

func TestDefaultStateFileOfAnOrdinaryUser(t *testing.T) {
	lab := testlab.New(t)
	lab.Setenv("ENSURE_STATE", "")
	lab.BecomeOrdinary()
	lab.MustRun(lab.Share(testlab.Built(t, "ensure")), "dir", "~/app")
	if !lab.Exists(lab.Home+"/app") || !lab.Exists(lab.Home+"/.local/state/ensure/state.json") {
		t.Error("the directory or the state file is not in the home directory")
	}
}

func TestHardeningExampleSatisfiesSSHD(t *testing.T) {
	lab := testlab.New(t)
	lab.Copy("examples/sshd-hardening", ".")
	lab.BecomeOrdinary() // root's sshd wants an account of its own
	ensure := lab.Share(testlab.Built(t, "ensure"))
	lab.MustRun("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "host_key")
	effective := func(user string) string {
		return strings.ToLower(lab.MustRun("sshd", "-T", "-f", "sshd_config", "-h", lab.Path("host_key"), "-C", "user="+user+",host=h,addr=127.0.0.1").Stdout)
	}
	if !strings.Contains(effective("alice"), "permitrootlogin yes\n") {
		t.Fatal("the example starts out hardened")
	}
	lab.MustRun(ensure, "apply", "harden.yml")
	for user, settings := range map[string][]string{
		"alice":  {"permitrootlogin no", "passwordauthentication no", "maxauthtries 3", "x11forwarding no"},
		"backup": {"permitrootlogin no", "passwordauthentication yes", "allowtcpforwarding no"},
	} {
		got := effective(user)
		for _, setting := range settings {
			if !strings.Contains(got, setting+"\n") {
				t.Errorf("%s does not get %q", user, setting)
			}
		}
	}
	lab.MustRun(ensure, "apply", "harden.yml", "--check")
}
