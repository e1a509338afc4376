package benchmarks

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

type ansibleMap = map[string]any

// An ansibleStep is one resource, for ensure.core and for ansible.builtin.
type ansibleStep struct {
	kind, builtin string
	// shared are the options of both, and extra those that only the builtin needs.
	shared, extra ansibleMap
}

// ansibleWorkload has 10 dirs, 40 files, 40 lines and 10 modes in each hundred.
func ansibleWorkload(root string, size int) (steps []ansibleStep) {
	dirs := size / 10
	path := func(i int, name string) string { return fmt.Sprintf("%s/d%d/%s", root, i%dirs, name) }
	for i := range dirs {
		steps = append(steps, ansibleStep{"dir", "file", ansibleMap{"path": path(i, ""), "mode": "0755"}, ansibleMap{"state": "directory"}})
	}
	for i := range 4 * dirs {
		options := ansibleMap{"dest": path(i, fmt.Sprint("f", i)), "content": strings.Repeat(fmt.Sprintf("value %d\n", i), 40), "mode": "0644"}
		steps = append(steps, ansibleStep{"file", "copy", options, nil})
	}
	for i := range 4 * dirs {
		options := ansibleMap{"path": path(i, "conf"), "regexp": fmt.Sprintf("^key%d ", i), "line": fmt.Sprintf("key%d on", i), "create": true}
		steps = append(steps, ansibleStep{"line", "lineinfile", options, nil})
	}
	for i := range dirs {
		steps = append(steps, ansibleStep{"mode", "file", ansibleMap{"path": path(i, "conf"), "mode": "0600"}, nil})
	}
	return steps
}

func ansibleWith(options, more ansibleMap) ansibleMap {
	options = maps.Clone(options)
	maps.Copy(options, more)
	return options
}

// ansibleStyles turn a workload into tasks.
var ansibleStyles = map[string]func([]ansibleStep) []ansibleMap{
	"ensure.core": func(steps []ansibleStep) (tasks []ansibleMap) {
		for _, step := range steps {
			tasks = append(tasks, ansibleMap{"ensure.core." + step.kind: step.shared})
		}
		return tasks
	},
	"ensure.core.batch": func(steps []ansibleStep) []ansibleMap {
		var resources []ansibleMap
		for _, step := range steps {
			resources = append(resources, ansibleWith(step.shared, ansibleMap{"kind": step.kind}))
		}
		return []ansibleMap{{"ensure.core.batch": ansibleMap{"resources": resources}}}
	},
	"ansible.builtin": func(steps []ansibleStep) (tasks []ansibleMap) {
		for _, step := range steps {
			tasks = append(tasks, ansibleMap{"ansible.builtin." + step.builtin: ansibleWith(step.shared, step.extra)})
		}
		return tasks
	},
	"mix": ansibleMix,
	"debug": func(steps []ansibleStep) []ansibleMap {
		return slices.Repeat([]ansibleMap{{"ansible.builtin.debug": nil}}, len(steps))
	},
	"raw: true": func(steps []ansibleStep) []ansibleMap {
		return slices.Repeat([]ansibleMap{{"ansible.builtin.raw": "true"}}, len(steps))
	},
}

// ansibleContender plays a workload over loopback SSH with pipelining on. A
// first run starts with no files, no state file and a cold cache.
func ansibleContender(b *testing.B, style string, size int, first bool, setups ...func(*testlab.Lab, *testlab.SSHD)) contender {
	lab := testlab.New(b)
	lab.UseCollection()
	sshd := lab.SSHD()
	lab.UseSSHD(sshd)
	for _, setup := range setups {
		setup(lab, sshd)
	}
	root := lab.Path("out")
	tasks := ansibleStyles[style](ansibleWorkload(root, max(size, 10))[:size])
	playbook, err := json.Marshal([]ansibleMap{{"hosts": "all", "tasks": tasks}})
	if err != nil {
		b.Fatal(err)
	}
	args := []string{"-i", "target,", lab.Write("play.json", string(playbook))}

	applied := false
	return contender{
		name: fmt.Sprintf("%s, %d", style, size),
		prepare: func() {
			if first {
				lab.MustRun("rm", "-rf", root, filepath.Dir(lab.State), filepath.Join(sshd.Home, ".cache"))
			} else if !applied {
				lab.MustRun("ansible-playbook", args...)
				applied = true
			}
			// Each starts with its connection open, whoever ran before and for how long.
			lab.MustRun("ansible", "all", "-i", "target,", "-m", "raw", "-a", "true")
		},
		command: func() *exec.Cmd { return lab.Command("ansible-playbook", args...) },
		result: func(stdout string) string {
			return regexp.MustCompile(`changed=\d+ +unreachable`).FindString(stdout) + ansibleSnapshot(b, root)
		},
	}
}

func ansibleSnapshot(b *testing.B, root string) string {
	var text strings.Builder
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var data []byte
		if !entry.IsDir() {
			data, err = os.ReadFile(filepath.Join(root, name))
		}
		fmt.Fprintf(&text, "\n%s %v %x", name, info.Mode(), sha256.Sum256(data))
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return text.String()
}

// unlike marks a contender that does other work, so its result is not compared.
func (c contender) unlike() contender {
	c.result = nil
	return c
}

func BenchmarkAnsibleTasks(b *testing.B) {
	for _, run := range []string{"first", "second"} {
		b.Run(run, func(b *testing.B) {
			race{workload: "100 Ansible tasks over SSH, " + run + " run", rounds: 7, contenders: []contender{
				ansibleContender(b, "ensure.core", 100, run == "first"),
				ansibleContender(b, "ansible.builtin", 100, run == "first"),
				ansibleContender(b, "raw: true", 100, true).unlike(),
			}}.run(b)
		})
	}
}

func BenchmarkAnsibleBatch(b *testing.B) {
	race{workload: "100 resources in one batch over SSH, second run", rounds: 3, contenders: []contender{
		ansibleContender(b, "ensure.core.batch", 100, false),
		ansibleContender(b, "ansible.builtin", 100, false),
		ansibleContender(b, "raw: true", 1, true).unlike(),
	}}.run(b)
}

func BenchmarkAnsibleGrowth(b *testing.B) {
	for _, style := range []string{"ensure.core", "ensure.core.batch"} {
		for _, run := range []string{"first", "second"} {
			b.Run(style+"/"+run, func(b *testing.B) {
				race{workload: style + " at ten times the size, " + run + " run", rounds: 3, contenders: []contender{
					ansibleContender(b, style, 100, run == "first").unlike(),
					ansibleContender(b, style, 1000, run == "first").unlike(),
				}}.run(b)
			})
		}
	}
}

// BenchmarkAnsibleLargeSource is mostly for its memory column: the peak of the
// controller and, on the local connection, of the module.
func BenchmarkAnsibleLargeSource(b *testing.B) {
	lab := testlab.New(b)
	lab.UseCollection()
	lab.UseSSHD(lab.SSHD())
	if err := os.Truncate(lab.Write("source", "head"), 1<<30); err != nil {
		b.Fatal(err)
	}
	for _, connection := range []string{"local", "ssh", "ensure.core.ssh"} {
		r := race{workload: "a 1 GB source through Ansible's " + connection + " connection", rounds: 1}
		for _, module := range []string{"ensure.core.file", "ansible.builtin.copy"} {
			through := connection
			if module == "ansible.builtin.copy" { // the peer is stock Ansible
				through = strings.TrimPrefix(connection, "ensure.core.")
			}
			r.contenders = append(r.contenders, contender{
				name:    module,
				prepare: func() { lab.MustRun("rm", "-f", "copy") },
				command: func() *exec.Cmd {
					return lab.Command("ansible", "all", "-i", "target,", "-c", through, "-m", module, "-a", "src=source dest="+lab.Path("copy"))
				},
				result: func(string) string { return lab.MustRun("cksum", "copy").Stdout },
			})
		}
		r.run(b)
	}
}
