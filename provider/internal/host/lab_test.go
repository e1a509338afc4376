package host_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// A lab drives a real CLI. Each run costs far more than a resource does, so
// the tests put many cases in one configuration.
type lab struct{ *testlab.Terraform }

// withBoth runs test with Terraform and with OpenTofu.
func withBoth(t *testing.T, test func(*testing.T, lab)) {
	t.Parallel()
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) { test(t, lab{tf}) })
}

// withTerraform serves tests of what does not depend on the CLI.
func withTerraform(t *testing.T) lab {
	t.Parallel()
	return lab{testlab.New(t).Terraform("terraform")}
}

// config writes hcl, in which @ stands for the lab's folder and "; " for a line
// end, so that a block fits on one line.
func (l lab) config(hcl string) {
	l.T.Helper()
	l.Config(strings.NewReplacer("@", l.Dir, "{; ", "{\n", "; ", "\n").Replace(hcl))
}

func (l lab) must(err error) {
	l.T.Helper()
	if err != nil {
		l.T.Fatal(err)
	}
}

func (l lab) writeAll(files map[string]string) {
	l.T.Helper()
	for name, content := range files {
		l.Write(name, content)
	}
}

func (l lab) chmod(name string, mode uint32) {
	l.T.Helper()
	l.must(syscall.Chmod(l.Path(name), mode))
}

// absent stands for a path that must not exist.
const absent = "(absent)"

// want checks paths. A directory reads as "(dir)", and a link as "-> TARGET".
func (l lab) want(files map[string]string) {
	l.T.Helper()
	for name, want := range files {
		got := absent
		switch info, err := os.Lstat(l.Path(name)); {
		case err != nil:
		case info.IsDir():
			got = "(dir)"
		case info.Mode().IsRegular():
			got = l.Read(name)
		default:
			target, _ := os.Readlink(l.Path(name))
			got = "-> " + target
		}
		if got != want {
			l.T.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func (l lab) wantMode(name string, want uint32) {
	l.T.Helper()
	var stat syscall.Stat_t
	l.must(syscall.Stat(l.Path(name), &stat))
	if got := uint32(stat.Mode) & 0o7777; got != want { //nolint:unconvert // Mode is narrower on macOS.
		l.T.Errorf("%s has mode %04o, want %04o", name, got, want)
	}
}

// watch returns a check that the paths were not written in the meantime.
func (l lab) watch(names ...string) func() {
	l.T.Helper()
	stamp := func() (stamps string) {
		for _, name := range names {
			info, err := os.Lstat(l.Path(name))
			l.must(err)
			stamps += fmt.Sprintln(name, info.Sys().(*syscall.Stat_t).Ino, info.ModTime(), info.Mode())
		}
		return stamps
	}
	before := stamp()
	return func() {
		l.T.Helper()
		if after := stamp(); after != before {
			l.T.Errorf("a path was written:\n%swas:\n%s", after, before)
		}
	}
}

// says ignores how the CLI wrapped and aligned its output.
func says(out testlab.Output, phrase string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return strings.Contains(squeeze(out.String()), squeeze(phrase))
}

func (l lab) wantSaid(out testlab.Output, phrases ...string) {
	l.T.Helper()
	for _, phrase := range phrases {
		if !says(out, strings.ReplaceAll(phrase, "@", l.Dir)) {
			l.T.Errorf("the output lacks %q:\n%s", phrase, out)
		}
	}
}

func (l lab) wantQuiet(out testlab.Output) {
	l.T.Helper()
	if says(out, "Warning:") {
		l.T.Errorf("the output has a warning:\n%s", out)
	}
}

// wantFailure runs the CLI, which must fail and say each phrase.
func (l lab) wantFailure(command string, phrases ...string) testlab.Output {
	l.T.Helper()
	out := l.Run(l.Program, strings.Fields(command)...)
	if out.Code != 1 {
		l.T.Fatalf("%s: exit %d, want 1:\n%s", command, out.Code, out)
	}
	l.wantSaid(out, phrases...)
	return out
}

// wantPlan saves a plan in which the resources not named have no change.
func (l lab) wantPlan(actions map[string]string, args ...string) testlab.Output {
	l.T.Helper()
	changes, out := l.Changes(args...)
	wrong := false
	for address, change := range changes {
		if _, named := actions[address]; !named && change.Action != "no-op" {
			l.T.Errorf("%s plans %s, want no change", address, change.Action)
			wrong = true
		}
	}
	for address, want := range actions {
		if got := changes[address].Action; got != want {
			l.T.Errorf("%s plans %q, want %q", address, got, want)
			wrong = true
		}
	}
	if wrong {
		l.T.Fatalf("%s", out)
	}
	return out
}

func updates(addresses ...string) map[string]string {
	actions := map[string]string{}
	for _, address := range addresses {
		actions[address] = "update"
	}
	return actions
}

// output returns a root output as compact JSON, with @ for the lab's folder.
func (l lab) output(name string) string {
	l.T.Helper()
	var state struct {
		Outputs map[string]struct{ Value any }
	}
	l.must(json.Unmarshal([]byte(l.Read("terraform.tfstate")), &state))
	data, err := json.Marshal(state.Outputs[name].Value)
	l.must(err)
	return strings.ReplaceAll(string(data), l.Dir, "@")
}

func (l lab) wantOutput(name, want string) {
	l.T.Helper()
	if got := l.output(name); got != want {
		l.T.Errorf("output %s is %s, want %s", name, got, want)
	}
}

// claims returns "MANAGER KIND KEY" for each claim on a path.
func (l lab) claims(name string) (claims []string) {
	l.T.Helper()
	var state struct {
		Resources []struct {
			Path   string
			Claims []struct{ Manager, Kind, Key string }
		}
	}
	l.must(json.Unmarshal([]byte(l.Read(l.State)), &state))
	for _, entry := range state.Resources {
		for _, c := range entry.Claims {
			if entry.Path == l.Path(name) {
				claims = append(claims, strings.TrimSpace(c.Manager+" "+c.Kind+" "+c.Key))
			}
		}
	}
	return claims
}
