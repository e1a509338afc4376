package launch

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestCksumAgreesWithTheTool(t *testing.T) {
	lab := testlab.New(t)
	for _, size := range []int{0, 1, 256, 70001} {
		data := bytes.Repeat([]byte("\x01\xfeabc"), size)[:size]
		var sum cksum
		_, _ = sum.Write(data[:size/2])
		_, _ = sum.Write(data[size/2:])
		lab.Write("data", string(data))
		if got, want := fmt.Sprintln(sum.value(), sum.size, "data"), lab.MustRun("cksum", "data").Stdout; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheCommandSuitsAnyLoginShell(t *testing.T) {
	command := Command(true)
	if strings.Count(command, "'") != 2 || strings.ContainsAny(command, "\\\n") || strings.Count(command, "!") != strings.Count(command, "! ") {
		t.Errorf("csh or fish would misread %s", command)
	}
}

func TestEveryVariableHasBraces(t *testing.T) {
	if bare := regexp.MustCompile(`\$[^{(]\w*`).FindAllString(Command(false), -1); bare != nil {
		t.Errorf("sudo -i would expand %v", bare)
	}
}

func TestACutUploadLeavesNothing(t *testing.T) {
	for _, shell := range []string{"sh", "bash"} {
		for _, cache := range []string{"default", "off"} {
			lab := testlab.New(t)
			cmd := lab.Command("sh", "-c", strings.Replace(Command(false), "/bin/sh", shell, 1))
			cmd.Stdin = strings.NewReader("cache " + cache + "\nput head name-0:1:1000\nonly the start")
			out := lab.Capture(cmd)
			kept, _ := filepath.Glob(lab.Home + "/.cache/ensure-modules/*")
			temporary, _ := filepath.Glob(filepath.Dir(lab.Home) + "/tmp/*")
			if kept != nil || temporary != nil || !strings.Contains(out.Stderr, "could not be written whole") {
				t.Errorf("%s, cache %s: left %v %v and said %q", shell, cache, kept, temporary, out.Stderr)
			}
		}
	}
}

func TestAnotherVersionOrPlatformIsRefused(t *testing.T) {
	lab := testlab.New(t)
	lab.Write("ensure-module_darwin_arm64", "program")
	t.Setenv("ENSURE_MODULE_DIR", lab.Dir)
	t.Setenv("ENSURE_CACHE", "")
	for target, want := range map[string]string{
		"darwin_arm64 Darwin arm64": `speaks protocol "99"`,
		"linux_arm64 Linux aarch64": "no ensure-module_linux_arm64 in " + lab.Dir,
		"unknown FreeBSD amd64":     "runs on Linux and macOS",
	} {
		err := Start(&bytes.Buffer{}, bufio.NewReader(strings.NewReader("ensure-serve 99\n")), target)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", target, err)
		}
	}
}

func TestModulesAreFoundFromTheRealExecutable(t *testing.T) {
	if os.Getenv("PRINT_MODULE") != "" {
		m, err := openModule("darwin_arm64 Darwin arm64")
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println(m.file.Name())
		return
	}
	lab := testlab.New(t)
	self, _ := os.Executable()
	program := lab.Write("opt/bin/program", lab.Read(self))
	if os.Chmod(program, 0o755) != nil || os.Symlink(program, lab.Path("link")) != nil {
		t.Fatal("cannot install the program")
	}
	for _, dir := range []string{"opt/lib/ensure/modules", "opt/bin/modules"} {
		want := lab.Write(dir+"/ensure-module_darwin_arm64", "")
		cmd := exec.Command(lab.Path("link"), "-test.run", t.Name())
		cmd.Env = []string{"PRINT_MODULE=1"}
		if out := lab.Capture(cmd); !strings.HasPrefix(out.Stdout, want+"\n") {
			t.Errorf("want %s, got %s", want, out)
		}
	}
}
