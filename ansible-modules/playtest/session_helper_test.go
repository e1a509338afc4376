package playtest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
)

func (c *controller) useSession() { c.Setenv("ANSIBLE_TRANSPORT", "ensure.core.ssh") }

// incidental matches what differs between any two runs of stock Ansible, and
// what ssh itself prints: when a command that had a terminal ends, and under 2.17's -vvv.
var incidental = regexp.MustCompile(strings.Join([]string{
	`ansible-(tmp|local|moduletmp)-[^/"]+(/[^"]*)?`, `\d{4}-\d\d-\d\d \d\d:\d\d:[\d.]+`, `0:00:[\d.]+`, `j\d+\.\d+`,
	`(\.|tmp)\w{8}\b`, `Shared connection to \S+ closed.\\r\\n`, `(debug\d:|OpenSSH_)([^\\"]|\\[^r])*(\\r\\n)?`,
	`over ssh: ([^\\"]|\\.)*`, // which is ssh's error or a broken pipe, as the race goes
}, "|"))

// sameAsStock plays twice, in a fresh folder `out`, and compares each task's
// result and the files. It returns the run through the session.
func (c *controller) sameAsStock(play func() recording) recording {
	c.T.Helper()
	var described [2][]any
	var last recording
	for i, transport := range []string{"ssh", "ensure.core.ssh"} {
		c.Setenv("ANSIBLE_TRANSPORT", transport)
		c.must(os.RemoveAll(c.Path("out")))
		c.shared("out")
		c.Write(c.sshd.Home+"/.bashrc", "export PATH=$PATH:/last\n")
		last = play()
		for _, o := range last.outcomes {
			text, _ := json.Marshal(map[string]any{o.Name + ": " + o.Status: o.Result})
			var result any
			c.must(json.Unmarshal(incidental.ReplaceAll(text, nil), &result))
			described[i] = append(described[i], result)
		}
		files := c.MustRun("sh", "-c", `find out -mindepth 1 -printf '%p %M %u\n' -type f -exec cksum {} \; | sort`)
		described[i] = append(described[i], files.Stdout)
	}
	if diff := cmp.Diff(described[0], described[1]); diff != "" {
		c.T.Errorf("-stock +session:\n%s", diff)
	}
	return last
}

// routes returns what -vvv said about the last task of this name.
func (r recording) routes(name string) (routes []string) {
	heading := "TASK [" + name + "]"
	text, _, _ := strings.Cut(r.output[max(0, strings.LastIndex(r.output, heading)):], "\nTASK [")
	for _, match := range regexp.MustCompile(`> ensure.core.ssh: (.*)`).FindAllStringSubmatch(text, -1) {
		routes = append(routes, match[1])
	}
	return routes
}

func (r recording) wantRoute(name, pattern string) {
	r.t.Helper()
	if routes := r.routes(name); !slices.ContainsFunc(routes, regexp.MustCompile(pattern).MatchString) {
		r.t.Errorf("%s took the routes %q, want %q", name, routes, pattern)
	}
}

func (r recording) wantWarnings(want ...string) {
	r.t.Helper()
	got := regexp.MustCompile(`WARNING.*ensure.core.ssh.*`).FindAllString(r.output, -1)
	if !slices.EqualFunc(got, want, strings.Contains) {
		r.t.Errorf("the warnings are %q, want %q", got, want)
	}
}

// leftOver lists the processes of ensure-module and Python that have this lab in their environment.
func (c *controller) leftOver() (commands []string) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		environment, _ := os.ReadFile(process + "/environ")
		command, _ := os.ReadFile(process + "/cmdline")
		ours := regexp.MustCompile(`^\S*(ensure-module|python)`).Match(command)
		if ours && strings.Contains(string(environment), filepath.Dir(c.Dir)+"/") {
			commands = append(commands, string(command))
		}
	}
	return commands
}

func (c *controller) wantNothingLeft() {
	c.T.Helper()
	// Well under the minute after which an idle session ends anyway.
	for deadline := time.Now().Add(40 * time.Second); c.leftOver() != nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.T.Fatalf("these outlived the run: %q", c.leftOver())
		}
	}
}
