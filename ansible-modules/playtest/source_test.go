package playtest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

func (c *controller) writeRandom(name string, size int) {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(len(name))}).Read(data)
	c.Write(name, string(data))
}

func TestOnlySourcesThatDifferAreUploaded(t *testing.T) {
	eachCore(t, func(_ *testing.T, c *controller) {
		c.overSSH()
		c.Write("files/small", "small\n")
		c.Write("files/text", strings.Repeat("filler\n", 10_000))
		c.Write("files/site/empty", "")
		c.writeRandom("files/site/deep/medium", 100<<10)
		c.writeRandom("files/large", 9<<20)
		c.must(os.Symlink("deep/medium", c.Path("files/site/link")))
		c.must(syscall.Mkfifo(c.Path("files/site/skipped.fifo"), 0o600))

		r := c.play(`
- {name: cold, ensure.core.dir: {path: "{{ work }}"}}
- {name: small, ensure.core.file: {path: "{{ work }}/out/small", src: small}}
- {name: large in check mode, ensure.core.file: &large {path: "{{ work }}/out/large", source: large}, check_mode: true}
- {name: large, ensure.core.file: *large}
- {name: large again, ensure.core.file: *large}
- {name: tree, ensure.core.tree: &tree {path: "{{ work }}/out/site", source: site/, exclude: "*.fifo", purge: true}}
- {name: tree again, ensure.core.tree: *tree}
- {name: diff, ensure.core.file: &text {path: "{{ work }}/out/text", source: text}, check_mode: true, diff: true}
- {name: text, ensure.core.file: *text}
- name: a line on a file that already matches
  ensure.core.batch:
    resources: [{kind: file, <<: *text}, {kind: line, path: "{{ work }}/out/text", line: last}]
- {name: through a file, ensure.core.file: {path: "{{ work }}/out/copy", source: text}, vars: {ensure_stdin: false}}
- {name: remote, ensure.core.file: {path: "{{ work }}/out/remote", source: ~/../home/../../work/out/large, remote_src: "yes"}}
- {name: absent, ensure.core.tree: {path: "{{ work }}/out/gone", source: nowhere, state: absent}}
- {name: missing, ensure.core.file: {path: f, source: nowhere}}
- {name: a directory, ensure.core.file: {path: f, source: site}}
- {name: a FIFO, ensure.core.tree: {path: f, source: site}}
- {name: a bad pattern, ensure.core.tree: {path: f, source: site, exclude: "[a"}}
`)
		r.want("small", "changed").took(1)
		r.want("large in check mode", "changed").took(1)
		r.want("large", "changed").took(1 + 3 + 2)
		r.want("large again", "ok").took(1)
		r.want("tree", "changed").took(2)
		r.want("tree again", "ok").took(1)
		r.want("diff", "changed").took(2)
		r.wantOutput("+filler")
		r.want("a line on a file that already matches", "changed").took(2)
		r.want("through a file", "changed")
		r.want("remote", "changed").took(1)
		r.want("absent", "ok")
		r.want("missing", "failed").took(0).said(`"source"`, c.Path("files/nowhere"))
		r.want("a directory", "failed").said("is a directory; use tree")
		r.want("a FIFO", "failed").said("skipped.fifo is not a regular file")
		r.want("a bad pattern", "failed").took(0).said(`"[a" is not a glob pattern`)

		for _, name := range []string{"small", "large", "site/empty", "site/deep/medium", "site/link"} {
			c.wantFile("out/"+name, c.Read("files/"+name))
		}
		c.wantFile("out/text", c.Read("files/text")+"last\n")
		c.wantFile("out/copy", c.Read("files/text"))
		c.wantFile("out/remote", c.Read("files/large"))
		c.wantListing(c.sshd.Home+"/.cache/ensure-modules", cachedName(c))
	})
}

func TestARolesVaultedFilesAreDecrypted(t *testing.T) {
	eachCore(t, func(_ *testing.T, c *controller) {
		c.Setenv("ANSIBLE_VAULT_PASSWORD_FILE", c.Write("password", "sesame\n"))
		c.MustRun("ansible-vault", "encrypt", c.Write("roles/app/files/keys/key", "plain\n"))
		c.Write("files/keys/key", "the playbook's, which the role's hides\n")
		c.Write("roles/app/tasks/main.yml", `
- ensure.core.batch:
    resources:
      - {kind: file, path: out/key, source: keys/key}
      - {kind: tree, path: out/keys, source: keys}
      - kind: file
        path: out/inline
        content: !vault |
          `+strings.ReplaceAll(c.Read("roles/app/files/keys/key"), "\n", "\n          "))
		c.play("\n- {import_role: {name: app}, ignore_errors: false}")
		for _, name := range []string{"key", "keys/key", "inline"} {
			c.wantFile("out/"+name, "plain\n")
		}
	})
}

// The controller and the engine must agree, or purge would remove what is meant to stay.
func TestExcludeMeansOnTheControllerWhatItMeansToTheEngine(t *testing.T) {
	c := newController(t)
	for _, name := range []string{"a.txt", "b.md", ".git/config", "doc/a.txt", "doc/x/y/c.txt", "s[1]/f", "{q}", "é ü", "a,b", "$HOME"} {
		c.Write("files/$HOME site/"+name, name)
	}
	c.must(os.Symlink("$HOME site", c.Path("files/site")))
	patterns := []string{"*.txt", "doc/**", "**/", "doc[!a]a.txt", "{doc/x,b.md}", "{a[,]b,z}", `s\[1\]`, "{**,x}/c.txt", "? ?", "/"}
	var resources []map[string]any
	for i, pattern := range patterns {
		resources = append(resources, map[string]any{"kind": "tree", "path": fmt.Sprint("out/", i), "source": "site", "exclude": pattern})
	}
	encoded, _ := json.Marshal(resources)
	c.play("\n- {name: all, ensure.core.batch: {resources: "+string(encoded)+"}}").want("all", "changed")

	for i, pattern := range patterns {
		want, err := source.Local{}.List(t.Context(), c.Path("files/site"), []string{pattern})
		c.must(err)
		got, err := source.Local{}.List(t.Context(), c.Path(fmt.Sprint("out/", i)), nil)
		c.must(err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("exclude %q (-engine +controller):\n%s", pattern, diff)
		}
	}
}
