package benchmarks

import (
	"encoding/json"
	"fmt"
	"net"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// ansibleMix weights modules as real playbooks do. In each hundred, 16 tasks are
// file, 19 commands, 16 copy, 5 lineinfile and 4 stat; the other 40 need Python.
func ansibleMix(steps []ansibleStep) (tasks []ansibleMap) {
	root := filepath.Dir(filepath.Dir(steps[0].shared["path"].(string)))
	add := func(module string, share int, options func(i int) ansibleMap) {
		for i := range share * len(steps) / 100 {
			tasks = append(tasks, ansibleMap{"ansible.builtin." + module: options(i)})
		}
	}
	path := func(name string, i int) string { return fmt.Sprintf("%s/d0/%s%d", root, name, i) }
	add("file", 16, func(i int) ansibleMap {
		return ansibleMap{"path": fmt.Sprint(root, "/d", i), "state": "directory", "mode": "0755"}
	})
	add("copy", 16, func(i int) ansibleMap {
		return ansibleMap{"dest": path("file", i), "content": fmt.Sprintln("value", i), "mode": "0644"}
	})
	add("lineinfile", 5, func(i int) ansibleMap {
		return ansibleMap{"path": path("conf", 0), "regexp": fmt.Sprintf("^key%d ", i), "line": fmt.Sprintf("key%d on", i), "create": true}
	})
	add("stat", 4, func(i int) ansibleMap { return ansibleMap{"path": path("file", i)} })
	add("command", 10, func(i int) ansibleMap { return ansibleMap{"cmd": "cat " + path("file", i)} })
	add("shell", 9, func(i int) ansibleMap { return ansibleMap{"cmd": "grep -c value <" + path("file", i)} })
	add("find", 10, func(int) ansibleMap { return ansibleMap{"paths": root, "patterns": "file*", "recurse": true} })
	add("getent", 10, func(int) ansibleMap { return ansibleMap{"database": "passwd", "key": "root"} })
	add("wait_for", 10, func(i int) ansibleMap { return ansibleMap{"path": path("file", i)} })
	add("get_url", 10, func(i int) ansibleMap {
		return ansibleMap{"url": "file://" + path("file", i), "dest": path("download", i), "mode": "0644"}
	})
	return tasks
}

func throughSession(lab *testlab.Lab, _ *testlab.SSHD) {
	lab.Setenv("ANSIBLE_TRANSPORT", "ensure.core.ssh")
}

func withoutPipelining(lab *testlab.Lab, _ *testlab.SSHD) { lab.Setenv("ANSIBLE_PIPELINING", "false") }

// withRoundTrip leads Ansible to the sshd through a loopback port that adds 20 ms to each round trip.
func withRoundTrip(lab *testlab.Lab, sshd *testlab.SSHD) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		lab.T.Fatal(err)
	}
	lab.T.Cleanup(func() { _ = listener.Close() })
	lab.Setenv("ANSIBLE_SSH_COMMON_ARGS", fmt.Sprintf("-F %s -o Port=%d -o HostKeyAlias=[127.0.0.1]:%d",
		sshd.Config, listener.Addr().(*net.TCPAddr).Port, sshd.Port))
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", sshd.Port))
			if err != nil {
				_ = near.Close()
				continue
			}
			go copyLate(far, near, 10*time.Millisecond)
			go copyLate(near, far, 10*time.Millisecond)
		}
	}()
}

// copyLate delays every byte, and does not limit how many are under way.
func copyLate(to, from net.Conn, delay time.Duration) {
	type packet struct {
		data []byte
		due  time.Time
	}
	packets := make(chan packet, 4096)
	go func() {
		defer to.Close()
		for p := range packets {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data)
		}
	}()
	defer close(packets)
	for {
		data := make([]byte, 32<<10)
		n, err := from.Read(data)
		if err != nil {
			return
		}
		packets <- packet{data[:n], time.Now().Add(delay)}
	}
}

func (c contender) called(name string) contender {
	c.name = name
	return c
}

// BenchmarkPlaybooks plays each workload through ensure.core.ssh and through
// stock Ansible. Both have the same link and the same pipelining setting.
func BenchmarkPlaybooks(b *testing.B) {
	type setup = func(*testlab.Lab, *testlab.SSHD)
	links := []struct {
		name   string
		setup  setup
		rounds int
	}{
		{"pipelining", func(*testlab.Lab, *testlab.SSHD) {}, 3},
		{"20ms", withRoundTrip, 1},
		{"defaults", withoutPipelining, 1},
	}
	for _, link := range links {
		for _, run := range []string{"first", "second"} {
			play := func(b *testing.B, style string, more ...setup) contender {
				return ansibleContender(b, style, 100, run == "first", append(more, link.setup)...)
			}
			title := fmt.Sprintf(", %s, %s run", link.name, run)
			b.Run("builtin/"+link.name+"/"+run, func(b *testing.B) {
				race{workload: "100 builtin tasks" + title, rounds: link.rounds, contenders: []contender{
					play(b, "ansible.builtin", throughSession).called("unmodified, through the session"),
					play(b, "ansible.builtin").called("stock"),
					play(b, "debug").unlike().called("100 debug tasks"),
				}}.run(b)
			})
			b.Run("core/"+link.name+"/"+run, func(b *testing.B) {
				race{workload: "100 ensure.core tasks" + title, rounds: link.rounds, contenders: []contender{
					play(b, "ensure.core", throughSession).called("through the session"),
					play(b, "ansible.builtin").called("stock, as builtin tasks"),
				}}.run(b)
			})
			b.Run("mix/"+link.name+"/"+run, func(b *testing.B) {
				race{workload: "100 mixed tasks" + title, rounds: link.rounds, contenders: []contender{
					play(b, "mix", throughSession).called("unmodified, through the session"),
					play(b, "mix").called("stock"),
				}}.run(b)
			})
		}
	}
}

// BenchmarkSessionMemory prints the peak on each side, which no race sees, since Ansible is not the parent of these processes.
func BenchmarkSessionMemory(b *testing.B) {
	sessionMemory(b, "100 mixed tasks", func(lab *testlab.Lab) []ansibleMap { return ansibleMix(ansibleWorkload(lab.Path("out"), 100)) })
	sessionMemory(b, "a source of 1 GB", func(lab *testlab.Lab) []ansibleMap {
		lab.MustRun("truncate", "-s", "1G", "large")
		return []ansibleMap{{"ensure.core.file": ansibleMap{"path": lab.Path("copy"), "source": lab.Path("large")}}}
	})
	b.ReportMetric(0, "ns/op")
}

func sessionMemory(b *testing.B, title string, workload func(*testlab.Lab) []ansibleMap) {
	lab := testlab.New(b)
	lab.UseCollection()
	lab.UseSSHD(lab.SSHD())
	throughSession(lab, nil)
	measure := `for p in /proc/[0-9]*; do
  grep -qa ` + filepath.Dir(lab.Dir) + `/ $p/environ || continue
  case $(tr '\0' ' ' <$p/cmdline) in
  /*ensure-module_*" --relay ") name=relay;; ./ensure-module_*" --session "*) name=session;; *"/python3 ") name=python;; *) continue;;
  esac
  echo "$name: $(awk '/VmHWM/ {print int($2 / 1024)}' $p/status) MB"
done 2>/dev/null`
	tasks := append(workload(lab), ansibleMap{"raw": "sh " + lab.Write("measure", measure)})
	playbook, _ := json.Marshal([]ansibleMap{{"hosts": "all", "tasks": tasks}})
	out := lab.MustRun("ansible-playbook", "-v", "-i", "target,", lab.Write("play.json", string(playbook)))
	found := regexp.MustCompile(`"stdout_lines": \[("\w+: \d+ MB".*)]`).FindStringSubmatch(out.Stdout)
	if found == nil {
		b.Fatalf("no process was found:\n%s", out)
	}
	fmt.Printf("\npeak memory for %s (the relay is on the controller)\n  %s\n", title, found[1])
}
