package parity

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// files maps paths to contents. A path that ends in a slash is a folder. A file that starts with #! is executable.
type files map[string]string

// suite collects command lines, so that Ansible answers them all in one batch.
type suite struct {
	*testlab.Lab
	t         *testing.T
	questions []question
	judges    []func(ours, theirs testlab.Output) string
	subjects  []string
	folders   int
}

func newSuite(t *testing.T) *suite {
	t.Parallel()
	testlab.Tool(t, "ansible-inventory")
	return &suite{Lab: testlab.New(t), t: t}
}

// inventory is a folder of files. Commands run in its subfolder cwd, which Ansible takes for the playbook's.
type inventory struct {
	*suite
	dir, subject string
}

func (s *suite) with(content files) inventory {
	s.folders++
	dir := s.Path(fmt.Sprint(s.folders))
	for name, text := range content {
		if strings.HasSuffix(name, "/") {
			name += ".keep"
		}
		path := s.Write(filepath.Join(dir, name), text)
		if strings.HasPrefix(text, "#!") {
			if err := os.Chmod(path, 0o755); err != nil {
				s.t.Fatal(err)
			}
		}
	}
	if err := os.MkdirAll(dir+"/cwd", 0o755); err != nil {
		s.t.Fatal(err)
	}
	return inventory{s, dir, fmt.Sprintf("%.3000s", fmt.Sprintf("%q", content))}
}

func (inv inventory) judge(args []string, judge func(ours, theirs testlab.Output) string) {
	inv.questions = append(inv.questions, question{Dir: inv.dir + "/cwd", Args: args})
	inv.judges, inv.subjects = append(inv.judges, judge), append(inv.subjects, inv.subject)
}

// same wants the same bytes from both, and wants Ansible to have read every source whole.
func (inv inventory) same(args ...string) {
	inv.judge(args, func(ours, theirs testlab.Output) string {
		switch {
		case theirs.Code != 0 || strings.Contains(theirs.Stderr, "Unable to parse"):
			return "Ansible refuses it:\n" + theirs.Stderr
		case ours.Code != 0:
			return "we refuse it: " + ours.Stderr
		}
		return udiff.Unified("ansible", "ours", theirs.Stdout, ours.Stdout)
	})
}

// refused wants Ansible to give up on the source, whatever its exit code, and us to fail with the message.
func (inv inventory) refused(message string, args ...string) {
	inv.judge(args, func(ours, theirs testlab.Output) string {
		switch {
		case theirs.Code == 0 && !strings.Contains(theirs.Stderr, "Unable to parse") && !strings.Contains(theirs.Stderr, "Skipping"):
			return "Ansible accepts it:\n" + theirs.Stdout
		case ours.Code != 1 || ours.Stdout != "" || !strings.Contains(ours.Stderr, message):
			return fmt.Sprintf("want exit 1 and %q, got exit %d:\n%s", message, ours.Code, ours)
		}
		return ""
	})
}

func (s *suite) run() {
	s.t.Helper()
	failures := 0
	for i, theirs := range ask(s.Lab, s.questions) {
		cmd := s.Command("ensure-inventory", s.questions[i].Args...)
		cmd.Dir = s.questions[i].Dir
		if fault := s.judges[i](s.Capture(cmd), theirs); fault != "" {
			s.t.Errorf("%q on %s\n%.1500s", s.questions[i].Args, s.subjects[i], fault)
			failures++
			if failures == 10 {
				s.t.FailNow()
			}
		}
	}
}
