package playtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// A migration is an entry of testdata/builtin.yml, which describes its fields.
type migration struct {
	Name    string
	Before  *string
	Setup   string
	Ours    []any
	Differs []string
	Builtin map[string]map[string]any `yaml:",inline"`
}

// task returns the migration's task for one side, "builtin" or "ours".
func (m migration) task(side, dir string) map[string]any {
	task := map[string]any{"name": m.Name, "vars": map[string]any{"here": dir}}
	for module, options := range m.Builtin {
		options = maps.Clone(options)
		path, _ := options["path"].(string)
		delete(options, "path")
		options["dest"] = filepath.Join(dir, cmp.Or(path, "f"))
		if side == "builtin" {
			task["ansible.builtin."+module] = options
			continue
		}
		for _, edits := range m.Ours[1:] {
			maps.Copy(options, edits.(map[string]any))
		}
		maps.DeleteFunc(options, func(_ string, value any) bool { return value == nil })
		task[fmt.Sprint("ensure.core.", m.Ours[0])] = options
	}
	return task
}

func TestAgreesWithAnsibleBuiltinExceptAsDocumented(t *testing.T) {
	c := newController(t)
	c.Setenv("ANSIBLE_PIPELINING", "true")
	c.argv = append([]string{"sh", "-c", `umask 022; exec "$@"`, "sh"}, c.argv...)
	c.Write("site/page", "page\n")
	c.Write("site/css/style", "style\n")
	guide := c.Read(filepath.Join(testlab.Root(t), "docs/guides/migrating.md"))
	var migrations []migration
	c.must(yaml.Unmarshal([]byte(c.Read(filepath.Join(testlab.Root(t), "ansible-modules/playtest/testdata/builtin.yml"))), &migrations))

	builtin, ours := c.migrate("builtin", migrations), c.migrate("ours", migrations)

	agreed := 0
	for i, m := range migrations {
		want := m.Differs
		if want == nil {
			want = []string{builtin[i], builtin[i]}
			agreed++
		} else if !strings.Contains(guide, "| "+m.Name+" |") {
			t.Errorf("the guide has no row %q", m.Name)
		}
		if builtin[i] != want[0] || ours[i] != want[1] {
			t.Errorf("%s:\nbuiltin %s\n   want %s\n   ours %s\n   want %s", m.Name, builtin[i], want[0], ours[i], want[1])
		}
	}
	if agreed < 60 {
		t.Errorf("only %d tasks are compared", agreed)
	}
}

// migrate runs one side of each migration, and returns its status and files.
func (c *controller) migrate(side string, migrations []migration) (outcomes []string) {
	dir := func(i int) string { return c.Path(fmt.Sprint(side, "/", i)) }
	var tasks []map[string]any
	for i, m := range migrations {
		c.must(os.MkdirAll(dir(i), 0o755))
		if m.Before != nil {
			c.must(os.Chmod(c.Write(dir(i)+"/f", *m.Before), 0o644))
		}
		if m.Setup != "" {
			c.MustRun("sh", "-ec", "umask 022; cd "+dir(i)+"; "+m.Setup)
		}
		tasks = append(tasks, m.task(side, dir(i)))
	}
	playbook, err := json.Marshal([]map[string]any{{"hosts": "all", "ignore_errors": true, "tasks": tasks}})
	c.must(err)
	for i, o := range c.playbook(c.Write(side+".json", string(playbook))).outcomes {
		outcomes = append(outcomes, o.Status+c.snapshot(dir(i)))
	}
	return outcomes
}

func (c *controller) snapshot(dir string) (text string) {
	c.must(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		path := filepath.Join(dir, name)
		info, err := entry.Info()
		c.must(err)
		switch mode := info.Sys().(*syscall.Stat_t).Mode & 0o7777; {
		case entry.IsDir():
			text += fmt.Sprintf(" %s/ %o", name, mode)
		case entry.Type() == fs.ModeSymlink:
			target, _ := os.Readlink(path)
			text += fmt.Sprintf(" %s -> %s", name, target)
		case info.Size() == 0: // its mode may forbid reading
			text += fmt.Sprintf(` %s %o ""`, name, mode)
		default:
			text += fmt.Sprintf(" %s %o %q", name, mode, c.Read(path))
		}
		return nil
	}))
	return text
}
