package playtest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

var ownCache = fmt.Sprint("ensure-modules-", os.Getuid())

func cachedName(c *controller) string {
	digest := sha256.Sum256([]byte(c.Read(testlab.Built(c.T, "ensure-module"))))
	return fmt.Sprintf("ensure-module_%s_%s-%x", runtime.GOOS, runtime.GOARCH, digest)
}

func (c *controller) wantListing(dir string, want ...string) {
	c.T.Helper()
	entries, err := os.ReadDir(c.Path(dir))
	c.must(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if diff := cmp.Diff(want, names); diff != "" {
		c.T.Errorf("%s (-want +got):\n%s", dir, diff)
	}
}

// An upset is a shell command, run in the cache with $f as the binary's name,
// and the number of commands that the next task then takes.
type upset struct {
	name, command string
	commands      int
}

func (c *controller) wantToSurvive(upsets ...upset) {
	c.T.Helper()
	const task = "\n- {name: %s, ensure.core.dir: {path: '{{ work }}'}}"
	tasks := fmt.Sprintf(task, "cold")
	for _, u := range upsets {
		script := c.script("upsets/"+u.name, fmt.Sprintf("set -e; cd ~/.cache/ensure-modules; f=%s\n%s", cachedName(c), u.command))
		tasks += fmt.Sprintf("\n- {raw: \"'%s'\", ignore_errors: false}"+task, script, u.name)
	}
	r := c.play(tasks)
	for _, u := range upsets {
		r.want(u.name, "ok").took(u.commands).gave("path", c.Dir)
	}
}

func TestADamagedFileIsNeverRun(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.wantToSurvive(
		upset{"touched", "touch $f", 1},
		upset{"one byte changed", "printf '\\377' | dd of=$f bs=1 seek=9 conv=notrunc", 3},
		upset{"another program", "printf '#!/bin/sh\\ntouch ~/ran\\n' >$f", 3},
		upset{"a symlink", "mv $f ~/copy; ln -s ~/copy $f", 3},
		upset{"a directory", "rm $f; mkdir $f", 3},
		upset{"open to others", "chmod 777 .", 3},
		upset{"still open", "true", 1},
	)
	c.wantNone(c.sshd.Home + "/ran")
	c.wantListing(filepath.Join(c.sshd.Tmp, ownCache), cachedName(c))
}

func TestAnotherUsersFileOrANoexecOrReadOnlyHomeIsPassedOver(t *testing.T) {
	c := newController(t)
	c.overSSH(c.privateMounts("")...)
	const forget = "rm -rf $TMPDIR/ensure-*; "
	c.wantToSurvive(
		upset{"foreign file", "chown nobody $f", 3},
		upset{"foreign directory", "chown nobody .", 3},
		upset{"foreign home", forget + "chown root .; rm $f; chown nobody ~", 3},
		upset{"own home again", forget + "chown root ~", 3},
		upset{"read-only and warm", "mount --bind ~ ~; mount -o remount,bind,ro ~", 1},
		upset{"noexec", "mount -o remount,bind,rw,noexec ~", 3},
		upset{"still noexec", "true", 1},
		upset{"read-only and cold", forget + "rm $f; mount -o remount,bind,ro,exec ~", 3},
		upset{"still read-only", "true", 1},
	)
	c.wantListing(c.sshd.Home + "/.cache/ensure-modules")
	c.wantListing(filepath.Join(c.sshd.Tmp, ownCache), cachedName(c))
}

func TestAFullDiskFailsTheTaskAndLeavesNothing(t *testing.T) {
	c := newController(t)
	c.overSSH(c.privateMounts("mkdir -p tiny small; mount -t tmpfs -o size=1m none tiny; mount -t tmpfs -o size=8m none small")...)
	c.writeRandom("large", 9<<20)
	r := c.play(`
- {name: binary, ensure.core.dir: {path: d}, vars: {ensure_cache: "{{ work }}/tiny"}}
- {name: source, ensure.core.file: {path: "{{ work }}/f", source: large}, vars: {ensure_cache: "{{ work }}/small"}}
- {name: left, raw: "cd {{ work }}; find tiny small -name 'part.*'"}
`)
	r.want("binary", "failed").said("uploading ensure-module", "No space left")
	r.want("source", "failed").said("uploading the source", "No space left")
	r.want("left", "changed").gave("stdout", "")
	c.wantNone("f")
}

func TestOldVersionsAndLeftoversAreCleared(t *testing.T) {
	c := newController(t)
	c.overSSH()
	name := cachedName(c)
	stem := name[:len(name)-64]
	c.wantToSurvive(upset{"upgrade", fmt.Sprintf("rm $f; touch %sz-in-use part.new; touch -t 202001010000 %[1]sold part.old other-program", stem), 3})
	c.wantListing(c.sshd.Home+"/.cache/ensure-modules", name, stem+"z-in-use", "other-program", "part.new")
}

func TestTheCacheCanBeMovedOrTurnedOff(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.Setenv("ENSURE_CACHE", "off")
	c.Write("file", "")
	r := c.play(`
- {name: turned off, ensure.core.dir: &args {path: "{{ work }}"}}
- {name: moved, ensure.core.dir: *args, vars: &moved {ensure_cache: "~/it's {a} $place"}}
- {name: moved and warm, ensure.core.dir: *args, vars: *moved}
- {name: unusable, ensure.core.dir: *args, vars: {ensure_cache: "{{ work }}/file"}}
- {name: relative, ensure.core.dir: *args, vars: {ensure_cache: here}}
`)
	r.want("turned off", "ok").took(4)
	r.want("moved", "ok").took(3)
	r.want("moved and warm", "ok").took(1)
	r.want("unusable", "failed").said("cannot be kept in "+c.Path("file"), "ensure_cache")
	r.want("relative", "failed").said("starts with / or ~/")
	c.wantListing(filepath.Join(c.sshd.Home, "it's {a} $place", ownCache), cachedName(c))
	c.wantNone(c.sshd.Home + "/.cache")
	c.wantListing(c.sshd.Tmp)
}

func TestManyForksReachAColdHostTogether(t *testing.T) {
	const forks = 12
	c := newController(t)
	c.overSSH()
	c.Write("inventory", fmt.Sprintf("web[1:%d]\n", forks))
	r := c.play(`
- name: register
  ensure.core.line: {path: "{{ work }}/members", line: "{{ inventory_hostname }} up"}
  delegate_to: balancer
`, "--forks", fmt.Sprint(forks))
	r.want("register", "changed")
	if members := c.Read("members"); strings.Count(members, " up\n") != forks {
		t.Errorf("want %d lines:\n%s", forks, members)
	}
	c.wantListing(c.sshd.Home+"/.cache/ensure-modules", cachedName(c))
}
