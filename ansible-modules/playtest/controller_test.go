package playtest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// A controller runs playbooks in a lab. Their variable `work` is its folder.
type controller struct {
	*testlab.Lab
	// argv starts ansible-playbook.
	argv []string
	sshd *testlab.SSHD
}

func newController(t *testing.T) *controller {
	t.Parallel()
	lab := testlab.New(t)
	lab.UseCollection()
	lab.Setenv("ANSIBLE_CALLBACK_PLUGINS", filepath.Join(testlab.Root(t), "ansible-modules/playtest/testdata/callback_plugins"))
	lab.Setenv("ANSIBLE_ASYNC_DIR", filepath.Join(lab.Home, "async"))
	lab.Setenv("RECORD_FILE", lab.Path("record.jsonl"))
	lab.Write("inventory", "target ansible_connection=local\n")
	return &controller{Lab: lab, argv: []string{testlab.Tool(t, "ansible-playbook")}}
}

// eachCore runs a test on the oldest and the newest supported ansible-core.
func eachCore(t *testing.T, test func(*testing.T, *controller)) {
	onCores(t, []string{testlab.Cores[0], testlab.Cores[len(testlab.Cores)-1]}, test)
}

// everyCore is for a test of what differs from one series to the next: modules, payloads and private methods.
func everyCore(t *testing.T, test func(*testing.T, *controller)) { onCores(t, testlab.Cores, test) }

func onCores(t *testing.T, cores []string, test func(*testing.T, *controller)) {
	t.Parallel()
	for _, series := range cores {
		t.Run(series, func(t *testing.T) {
			c := newController(t)
			c.argv = []string{testlab.Ansible(t, series, "ansible-playbook")}
			test(t, c)
		})
	}
}

// overSSH puts the target behind an sshd. Its variable `home` is the sessions' home.
func (c *controller) overSSH(wrapper ...string) {
	c.sshd = c.SSHD(wrapper...)
	c.UseSSHD(c.sshd)
	c.Setenv("RECORD_SSHD_LOG", c.sshd.LogFile)
	c.Write("inventory", fmt.Sprintf("target home=%s tmp=%s\n", c.sshd.Home, c.sshd.Tmp))
}

// privateMounts returns a wrapper that runs a command in a mount namespace of
// its own, after the shell commands in setup.
func (c *controller) privateMounts(setup string) []string {
	c.T.Helper()
	if exec.Command("unshare", "--mount", "true").Run() != nil {
		c.T.Skip("needs root, and the right to make a mount namespace")
	}
	return []string{"unshare", "--mount", "--propagation", "private", "sh", "-ec", setup + "\nexec \"$@\"", "sh"}
}

func (c *controller) script(name, body string) string {
	c.T.Helper()
	path := c.Write(name, "#!/bin/sh\n"+body+"\n")
	c.must(os.Chmod(path, 0o755))
	return path
}

// shared makes a folder that every user can write to.
func (c *controller) shared(name string) {
	c.must(os.Mkdir(c.Path(name), 0o755))
	c.must(os.Chmod(c.Path(name), 0o777|os.ModeSticky))
}

func (c *controller) must(err error) {
	c.T.Helper()
	if err != nil {
		c.T.Fatal(err)
	}
}

func (c *controller) wantFile(name, want string) {
	c.T.Helper()
	if got := c.Read(name); got != want {
		c.T.Errorf("%s holds %.200q, want %.200q", name, got, want)
	}
}

func (c *controller) wantNone(pattern string) {
	c.T.Helper()
	if found, _ := filepath.Glob(c.Path(pattern)); len(found) > 0 {
		c.T.Errorf("found %v", found)
	}
}

// play runs a list of tasks on every host. A task that fails does not stop it.
func (c *controller) play(tasks string, flags ...string) recording {
	c.T.Helper()
	c.Write("play.yml", "- hosts: all\n  ignore_errors: true\n  tasks:"+strings.ReplaceAll(tasks, "\n", "\n    "))
	return c.playbook("play.yml", flags...)
}

func (c *controller) playbook(path string, flags ...string) recording {
	c.T.Helper()
	c.Write("record.jsonl", "")
	out := c.MustRun(c.argv[0], slices.Concat(c.argv[1:], []string{"-i", "inventory", "-e", "work=" + c.Dir, path}, flags)...)
	r := recording{t: c.T, output: out.String()}
	for line := range strings.Lines(c.Read("record.jsonl")) {
		var o outcome
		c.must(json.Unmarshal([]byte(line), &o))
		r.outcomes = append(r.outcomes, o)
	}
	return r
}

type recording struct {
	t        testing.TB
	output   string
	outcomes []outcome
}

// An outcome is that of one task on one host.
type outcome struct {
	t testing.TB
	// Status is ok, changed, failed or skipped.
	Name, Status string
	Commands     int
	Result       map[string]any
}

// want checks a task's status on every host, and returns its last outcome.
func (r recording) want(name, status string) (last outcome) {
	r.t.Helper()
	for _, o := range r.outcomes {
		if o.Name != name {
			continue
		}
		last = o
		if o.Status != status {
			r.t.Errorf("%s: %s, want %s: %.2000s", name, o.Status, status, fmt.Sprint(o.Result))
		}
	}
	if last.Name == "" {
		r.t.Fatalf("%s did not run:\n%s", name, r.output)
	}
	last.t = r.t
	return last
}

func (r recording) wantOutput(texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.output, text) {
			r.t.Errorf("the output lacks %q:\n%.6000s", text, r.output)
		}
	}
}

// took checks the number of SSH commands.
func (o outcome) took(commands int) outcome {
	o.t.Helper()
	if o.Commands != commands {
		o.t.Errorf("%s: %d SSH commands, want %d", o.Name, o.Commands, commands)
	}
	return o
}

// gave checks one value of the result, as fmt prints it.
func (o outcome) gave(key, want string) outcome {
	o.t.Helper()
	if got := fmt.Sprint(o.Result[key]); got != want {
		o.t.Errorf("%s: %s = %q, want %q", o.Name, key, got, want)
	}
	return o
}

// said checks that the message holds each text.
func (o outcome) said(texts ...string) {
	o.t.Helper()
	for _, text := range texts {
		if msg := fmt.Sprint(o.Result["msg"]); !strings.Contains(msg, text) {
			o.t.Errorf("%s: the message lacks %q: %s", o.Name, text, msg)
		}
	}
}
