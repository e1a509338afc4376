package playtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestATaskWarnsWhereNoCacheCanBeMade(t *testing.T) {
	c := newController(t)
	c.overSSH()
	mkdir := testlab.Tool(t, "mkdir")
	tools := confine(c)
	for name, script := range map[string]string{
		"mkdir": `case "$*" in *ensure-modules*) exit 1;; esac; exec ` + mkdir + ` "$@"`,
		"id":    "echo 60123", // whom no cache of this machine is named after
	} {
		c.must(os.Remove(filepath.Join(tools, name)))
		c.script(filepath.Join(tools, name), script)
	}
	r := c.play(coldTask)
	r.want("cold", "changed")
	r.wantOutput("WARNING", "ensure_cache")
}

func TestOptionsAreNotInTheProcessList(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.script("list", "cat /proc/[0-9]*/cmdline >"+c.Path("processes")+"; true")
	c.play(`
- name: task
  ensure.core.file: {path: "{{ work }}/f", content: unlisted-option, validate: "{{ work }}/list %s"}
  environment: {WORD: unlisted-variable}
`).want("task", "changed")
	if listed := c.Read("processes"); !strings.Contains(listed, "ensure-module") || strings.Contains(listed, "unlisted-") {
		t.Error("want the module in the process list, and neither its options nor its environment")
	}
}
