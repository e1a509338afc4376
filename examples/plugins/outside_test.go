// Package plugins_test builds the ini plugin as another team would, and runs
// it from each front.
package plugins_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

const sdk = "github.com/ensure-suite/terraform-provider-ensure"

// The file has a BOM, CRLF, a byte that is not UTF-8, and no final line end.
const (
	original = "\xef\xbb\xbf; caf\xe9\r\n[db]\r\nport = 1 ; why\r\nuser = app"
	edited   = "\xef\xbb\xbf; caf\xe9\r\n[db]\r\nport = 5432 ; why\r\nuser = app"
)

var outside struct {
	once sync.Once
	dir  string
	err  error
}

func TestMain(m *testing.M) {
	m.Run()
	_ = os.RemoveAll(outside.dir)
}

// pluginDir returns a folder with the plugin, built from a module of its own.
func pluginDir(t *testing.T) string {
	t.Helper()
	goTool, root := testlab.Tool(t, "go"), testlab.Root(t)
	outside.once.Do(func() {
		outside.dir, outside.err = os.MkdirTemp("", "outside")
		if outside.err == nil {
			outside.err = buildOutside(goTool, root, outside.dir)
		}
	})
	if outside.err != nil {
		t.Fatal(outside.err)
	}
	return filepath.Join(outside.dir, "bin")
}

func buildOutside(goTool, root, dir string) error {
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples/plugins/ensure-kind-ini"))); err != nil {
		return err
	}
	// With the SDK's own versions, everything is in the module cache.
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return err
		}
	}
	for _, args := range [][]string{
		{"mod", "edit", "-module=example.com/ensure-kind-ini", "-require=" + sdk + "@v0.0.0", "-replace=" + sdk + "=" + root},
		{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", "bin/", "."},
	} {
		cmd := exec.Command(goTool, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off", "CGO_ENABLED=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("go %s: %w\n%s", args[0], err, out)
		}
	}
	for _, path := range []string{"bin", "bin/ensure-kind-ini"} { // whatever the umask
		if err := os.Chmod(filepath.Join(dir, path), 0o755); err != nil {
			return err
		}
	}
	return nil
}

func wantFile(lab *testlab.Lab, name, want string) {
	lab.T.Helper()
	if got := lab.Read(name); got != want {
		lab.T.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

func wantOutput(t *testing.T, out testlab.Output, code int, texts ...string) {
	t.Helper()
	unwrapped := strings.Join(strings.Fields(out.String()), " ")
	for _, text := range texts {
		if out.Code != code || !strings.Contains(unwrapped, text) {
			t.Fatalf("want exit %d and %q, got exit %d:\n%s", code, text, out.Code, out)
		}
	}
}
