package playtest

import (
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func (c *controller) mode(name string) os.FileMode {
	c.T.Helper()
	info, err := os.Stat(c.Path(name))
	c.must(err)
	return info.Mode().Perm()
}

func TestVariablesInPathsAreFilledInAsTheBuiltinDoes(t *testing.T) {
	c := newController(t)
	const written = "$HOME/${SUB}/$UNSET-$SUB$"
	r := c.play(strings.ReplaceAll(`
- environment: {SUB: sub}
  block:
    - {name: builtin, file: {path: "PATH", state: directory}}
    - {name: ours, ensure.core.dir: {path: "PATH"}}
    - {name: builtin link, file: {path: $HOME/link, src: ~/$SUB, state: link}}
    - name: batch
      ensure.core.batch:
        state_file: $HOME/state.json
        resources: [{kind: link, dest: $HOME/link, src: ~/$SUB}, {kind: dir, path: "PATH"}]
    - {name: text, ensure.core.file: {path: $HOME/text, content: $HOME}}
    - {name: remote, ensure.core.file: {path: copy, source: $HOME/text, remote_src: true}}
`, "PATH", written))
	r.want("builtin", "changed")
	r.want("ours", "ok")
	r.want("batch", "ok")
	c.wantFile("copy", "$HOME")
	c.Read(c.Home + "/state.json")
	c.wantNone("$HOME")
}

func TestNoTargetSyslogIsNoSecret(t *testing.T) {
	c := newController(t)
	c.Setenv("ANSIBLE_NO_TARGET_SYSLOG", "true")
	c.Write("library/ensure-module", c.Read(testlab.Built(t, "ensure-module")))
	c.Write("tokens", "token hunter2\ntoken hunter3\n")
	r := c.play(`
- ensure-module: {kind: file, path: bare, content: x}
- ensure.core.file: {path: collection, content: x}
- ensure-module: {kind: file, path: sensitive, content: x, sensitive: true}
- {ensure-module: {kind: line, path: tokens, line: token hunter2}, no_log: true}
`)
	c.Write("plain", "")
	for name, want := range map[string]os.FileMode{"bare": c.mode("plain"), "collection": c.mode("plain"), "sensitive": 0o600} {
		if got := c.mode(name); got != want {
			t.Errorf("%s has mode %o, want %o", name, got, want)
		}
	}
	r.wantOutput("a warning is withheld")
	if strings.Contains(r.output, "hunter") {
		t.Errorf("the output holds the secret:\n%s", r.output)
	}
}

func TestModePreserveTakesTheModeOnTheController(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.Setenv("ANSIBLE_VAULT_PASSWORD_FILE", c.Write("password", "sesame\n"))
	c.MustRun("ansible-vault", "encrypt", c.Write("files/site/vaulted", "plain\n"))
	c.must(os.Chmod(c.Path("files/site/vaulted"), 0o640))
	c.must(os.Chmod(c.Write("files/site/script", "#!/bin/sh\n"), 0o771))
	c.Write("script", "#!/bin/sh\n")
	r := c.play(`
- {name: first, ensure.core.batch: &all {resources: [
    {kind: file, path: "{{ work }}/script", source: site/script, mode: preserve},
    {kind: file, path: "{{ work }}/vaulted", source: site/vaulted, mode: preserve},
    {kind: tree, path: "{{ work }}/all", source: site, mode: preserve},
    {kind: tree, path: "{{ work }}/some", source: site, mode: preserve, exclude: vaulted}]}}
- {name: again, ensure.core.batch: *all}
`)
	r.want("first", "changed")
	r.want("again", "ok")
	for name, want := range map[string]os.FileMode{"script": 0o771, "vaulted": 0o640, "all/script": 0o771, "all/vaulted": 0o640, "some/script": 0o771} {
		if got := c.mode(name); got != want {
			t.Errorf("%s has mode %o, want %o", name, got, want)
		}
	}
}
