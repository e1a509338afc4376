package builtin

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestMain(m *testing.M) {
	syslogSocket = "" // the machine's own is none of the tests' business
	m.Run()
}

type args = map[string]any

// A trial is one task, and the files that it starts from.
type trial struct {
	module string
	args   args
	// files maps names to text, "-> TARGET", or "/" for a directory. A name may end in ":MODE".
	files map[string]string
	umask int
}

// An oracle is Ansible's own modules, in the same directory and environment as ours.
type oracle struct {
	*testlab.Lab
	t        *testing.T
	version  string
	requests io.Writer
	answers  *bufio.Reader
	// served and changed count the trials that the engine took, and that changed something then.
	served, changed, all int
}

func eachCore(t *testing.T, test func(*testing.T, *oracle)) {
	script := filepath.Join(testlab.Root(t), "ansible-modules/internal/builtin/testdata/oracle.py")
	for _, series := range testlab.Cores {
		python := testlab.Ansible(t, series, "python3")
		t.Run(series, func(t *testing.T) {
			o := &oracle{Lab: useLab(t), t: t}
			cmd := exec.Command(python, "-B", script)
			cmd.Stderr = os.Stderr
			requests, _ := cmd.StdinPipe()
			answers, _ := cmd.StdoutPipe()
			must(t, cmd.Start())
			t.Cleanup(func() { requests.Close(); _ = cmd.Wait() })
			o.requests, o.answers = requests, bufio.NewReader(answers)
			must(t, json.Unmarshal(o.answer(), &o.version))
			test(t, o)
		})
	}
}

// useLab moves this process into a lab, and gives it that environment alone.
func useLab(t *testing.T) *testlab.Lab {
	lab := testlab.New(t)
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); !strings.HasPrefix(name, "ENSURE_") {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	for _, entry := range lab.Env {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	t.Chdir(lab.Dir)
	return lab
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (o *oracle) answer() []byte {
	line, err := o.answers.ReadBytes('\n')
	must(o.t, err)
	return line
}

func (o *oracle) lay(files map[string]string) {
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		_ = filepath.WalkDir(entry.Name(), func(path string, d fs.DirEntry, _ error) error {
			if d.IsDir() {
				return os.Chmod(path, 0o700)
			}
			return nil
		})
		must(o.t, os.RemoveAll(entry.Name()))
	}
	for name, content := range files {
		name, _, _ = strings.Cut(name, ":")
		must(o.t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			must(o.t, os.Symlink(target, name))
		} else if content == "/" {
			must(o.t, os.MkdirAll(name, 0o755))
		} else {
			o.Write(name, content)
		}
	}
	for name := range files {
		var bits uint32
		if name, mode, ok := strings.Cut(name, ":"); ok {
			_, _ = fmt.Sscanf(mode, "%o", &bits)
			must(o.t, syscall.Chmod(name, bits))
		}
	}
}

func snapshot() map[string]string {
	all := map[string]string{}
	_ = filepath.Walk(".", func(path string, info fs.FileInfo, _ error) error {
		if info == nil {
			return nil
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			content = string(data)
		}
		stat := info.Sys().(*syscall.Stat_t)
		all[path] = fmt.Sprintf("%v %d:%d %q", info.Mode(), stat.Uid, stat.Gid, content)
		return nil
	})
	return all
}

// decode keeps apart the bytes that are not UTF-8, and the kinds of numbers.
func decode(t testing.TB, output []byte) (r result) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(bytes.ReplaceAll(output, []byte(`\udc`), []byte("byte "))))
	decoder.UseNumber()
	if err := decoder.Decode(&r); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return r
}

// settle takes out of a result what differs from one run to the next.
func settle(r result) result {
	for _, name := range []string{"start", "end", "delta"} {
		if text, ok := r[name].(string); ok {
			r[name] = strings.Map(func(c rune) rune { return max(c, '9') }, text)
		}
	}
	if facts, ok := r["stat"].(result); ok {
		delete(facts, "atime")
	}
	return r
}

// run has Ansible and the engine each do a trial, and returns why the engine declined.
func (o *oracle) run(c trial) (declined string) {
	o.t.Helper()
	given := args{"_ansible_version": o.version, "_ansible_module_name": c.module, "_ansible_shell_executable": "/bin/sh", "_ansible_remote_tmp": o.Home}
	maps.Copy(given, c.args)
	encoded, err := json.Marshal(given)
	must(o.t, err)
	if c.umask == 0 {
		c.umask = 0o022
	}

	o.lay(c.files)
	before := snapshot()
	previous := syscall.Umask(c.umask)
	output, declined := Serve(o.t.Context(), Task{Module: "ansible.builtin." + c.module, Version: o.version, Args: encoded})
	syscall.Umask(previous)
	ours := snapshot()
	o.all++
	if declined != "" {
		if diff := cmp.Diff(before, ours); diff != "" {
			o.t.Errorf("%s %s was declined (%s) after a change:\n%s", c.module, encoded, declined, diff)
		}
		return declined
	}

	o.served++
	if !maps.Equal(before, ours) {
		o.changed++
		o.lay(c.files)
	}
	must(o.t, json.NewEncoder(o.requests).Encode(args{"module": c.module, "args": json.RawMessage(encoded), "dir": o.Dir, "umask": c.umask}))
	want, got := settle(decode(o.t, o.answer())), settle(decode(o.t, output))
	if c.module == "copy" {
		delete(ours, "upload") // Ansible moves it, and its action then removes the folder
	}
	theirs := snapshot()
	if c.module == "copy" {
		delete(theirs, "upload")
	}
	if diff := cmp.Diff(want, got) + cmp.Diff(theirs, ours); diff != "" {
		shown, _ := json.Marshal(c.args)
		o.t.Errorf("%s %s on %q (-ansible +engine):\n%s", c.module, shown, c.files, diff)
	}
	return ""
}
