package remote_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// A rig is a lab with an sshd. The client reads this process's environment, so
// tests with a rig do not run in parallel.
type rig struct {
	*testlab.Lab
	sshd   *testlab.SSHD
	target remote.Target
}

func newRig(t *testing.T, wrapper ...string) *rig {
	t.Helper()
	lab := testlab.New(t)
	t.Setenv("ENSURE_MODULE_DIR", filepath.Join(filepath.Dir(testlab.Built(t, "ensure-module")), "modules"))
	t.Setenv("PATH", filepath.Dir(testlab.Tool(t, "ssh"))+":"+os.Getenv("PATH"))
	t.Setenv("ENSURE_CACHE", "")
	t.Setenv("ENSURE_LOCK_ID", "")
	sshd := lab.SSHD(wrapper...)
	return &rig{lab, sshd, remote.Target{Host: "web", ConfigFile: sshd.Config, ConnectTimeout: time.Minute}}
}

func (r *rig) client() *remote.Client {
	r.T.Helper()
	client, err := remote.NewClient(r.target)
	r.must(err)
	r.T.Cleanup(func() { r.must(client.Close()) })
	return client
}

// host has a connection of its own, and records in the lab's state file.
func (r *rig) host() *remote.Host { return r.client().Host(engine.Config{StateFile: r.State}) }

// local is an engine in this process on the same state file.
func (r *rig) local(manager string) *engine.Engine {
	r.T.Helper()
	e, err := engine.New(engine.Config{StateFile: r.State, Manager: manager})
	r.must(err)
	return e
}

// configure puts lines before the target's ssh_config, where they win.
func (r *rig) configure(lines string) {
	r.target.ConfigFile = r.Write("ssh_config", lines+"\n"+r.Read(r.sshd.Config))
}

func (r *rig) file(name, content string) *kind.File {
	return &kind.File{Common: kind.Common{Path: r.Path(name)}, Content: &content}
}

func (r *rig) spec(values map[string]any) kind.Spec {
	r.T.Helper()
	spec, err := kind.Decode(values)
	r.must(err)
	return spec
}

func (r *rig) try(host engine.Host, specs ...kind.Spec) error {
	_, err := host.Apply(r.T.Context(), engine.Request{Specs: specs})
	return err
}

// works shows that a new connection can write a file.
func (r *rig) works() {
	r.T.Helper()
	client, content := r.client(), time.Now().String()
	r.must(r.try(client.Host(engine.Config{StateFile: r.State}), r.file("proof", content)))
	r.must(client.Close())
	r.wantFile("proof", content)
}

// fails returns the error of a new connection that must not write a file.
func (r *rig) fails(words ...string) error {
	r.T.Helper()
	err := r.try(r.host(), r.file("never", ""))
	r.wantError(err, words...)
	if r.Exists("never") {
		r.T.Error("the file was written")
	}
	return err
}

func (r *rig) must(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

func (r *rig) wantFile(name, want string) {
	r.T.Helper()
	if got := r.Read(name); got != want {
		r.T.Errorf("%s holds %.80q, want %.80q", name, got, want)
	}
}

func (r *rig) wantError(err error, words ...string) {
	r.T.Helper()
	if err == nil {
		r.T.Fatalf("no error, want one with %q", words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			r.T.Errorf("the error lacks %q: %v", word, err)
		}
	}
}

func (r *rig) wantConnections(want int) {
	r.T.Helper()
	if got := r.sshd.Connections(); got != want {
		r.T.Errorf("%d connections, want %d", got, want)
	}
}

func (r *rig) glob(pattern string) []string {
	r.T.Helper()
	paths, err := filepath.Glob(pattern)
	r.must(err)
	return paths
}

func (r *rig) eventually(what string, holds func() bool) {
	r.T.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.T.Fatalf("after a minute, still not: %s", what)
		}
	}
}
