package crash_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

const faultEnv = "ENSURE_TEST_FAULT"

func TestMain(m *testing.M) {
	if os.Getenv(faultEnv) == "" {
		os.Exit(m.Run())
	}
	crash.Guard()
	defer crash.Exit()
	switch os.Getenv(faultEnv) {
	case "panic":
		panic("injected")
	case "panic in a goroutine":
		go panic("injected")
	case "fatal error":
		new(sync.Mutex).Unlock()
	}
	select {}
}

func TestCrashNeverExitsAsLocked(t *testing.T) {
	for fault, want := range map[string]string{"panic": "exit status 1", "panic in a goroutine": "signal: abort", "fatal error": "signal: abort"} {
		cmd := exec.Command(os.Args[0])
		cmd.Env, cmd.Dir = []string{faultEnv + "=" + fault}, t.TempDir()
		out, _ := cmd.CombinedOutput()
		if end := cmd.ProcessState.String(); !strings.HasPrefix(end, want) || !strings.Contains(string(out), "goroutine") {
			t.Errorf("%s ends with %q, want %q and a trace:\n%s", fault, end, want, out)
		}
		if left, _ := os.ReadDir(cmd.Dir); len(left) > 0 {
			t.Errorf("%s leaves %v", fault, left)
		}
	}
}

func TestEveryProgramIsGuarded(t *testing.T) {
	for _, pattern := range []string{"provider/main.go", "*/cmd/*/main.go"} {
		mains, _ := filepath.Glob(filepath.Join(testlab.Root(t), pattern))
		if len(mains) == 0 {
			t.Errorf("nothing matches %s", pattern)
		}
		for _, path := range mains {
			source, _ := os.ReadFile(path)
			if !strings.Contains(string(source), "\n\tcrash.Guard()\n") || !strings.Contains(string(source), "\n\tdefer crash.Exit()\n") {
				t.Errorf("%s does not call crash.Guard and defer crash.Exit", path)
			}
		}
	}
}
