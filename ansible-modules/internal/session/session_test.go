package session

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const testID = "0123456789abcdef"

// TestMain lets this program stand in for ssh and the server behind it.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "--session" {
		pid := strconv.Itoa(os.Getpid())
		fmt.Println("a login script's greeting")
		_ = Serve(pid, pid, os.Stdin, os.Stdout)
		os.Exit(0)
	}
	os.Exit(m.Run())
}

type rig struct {
	t      *testing.T
	dir    string
	server int
	ended  chan error
}

func newRig(t *testing.T, timeout int) *rig {
	self, _ := os.Executable()
	r := &rig{t: t, dir: t.TempDir(), ended: make(chan error, 1)}
	t.Chdir(r.dir)
	plan := Plan{ID: testID, Command: []string{self, "--session"}, Socket: filepath.Join(r.dir, "socket"), Owner: os.Getpid(), Timeout: timeout}
	ready := make(chan string)
	go func() {
		r.ended <- Relay(plan, func(hello string) { ready <- hello })
		close(r.ended)
	}()
	select {
	case hello := <-ready:
		r.server, _ = strconv.Atoi(hello)
	case err := <-r.ended:
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Remove(plan.Socket); <-r.ended })
	return r
}

type call struct {
	answer
	conn net.Conn
}

// open returns nil if the relay does not take requests.
func (r *rig) open(req request) *call {
	conn, err := net.Dial("unix", "socket")
	if err != nil {
		return nil
	}
	r.t.Cleanup(func() { _ = conn.Close() })
	if _, err := io.ReadFull(conn, make([]byte, len(testID))); err != nil {
		return nil
	}
	c := &call{answer{stream: conn}, conn}
	body, _ := json.Marshal(req)
	_ = c.send(requestFrame, body)
	return c
}

func (c *call) end() (printed string, r result) {
	_ = c.send(endFrame, nil)
	defer c.conn.Close()
	for frames := bufio.NewReader(c.conn); ; {
		kind, body, err := readFrame(frames, nil)
		if err != nil {
			return printed, result{Error: err.Error()}
		}
		if kind == resultFrame {
			_ = json.Unmarshal(body, &r)
			return printed, r
		}
		printed += string(body)
	}
}

func (r *rig) run(command string) string {
	printed, _ := r.open(request{Action: "run", Command: command}).end()
	return printed
}

func TestARequestThatIsNotReadHoldsUpNoOtherAndCanBeCancelled(t *testing.T) {
	for _, terminal := range []bool{false, true} {
		t.Run(fmt.Sprint("terminal=", terminal), func(t *testing.T) {
			r := newRig(t, 60)
			r.run("mkfifo started ended")
			flood := r.open(request{Action: "run", Terminal: terminal, Command: "trap '' HUP; echo >started; yes; echo over >ended"})
			_ = flood.send(endFrame, nil)
			if got := r.run("cat started; echo beside"); got != "\nbeside\n" {
				t.Errorf("got %q", got)
			}
			_ = flood.conn.Close()
			if got := r.run("cat ended"); got != "over\n" {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestASilentCommandOutlivesItsRequest(t *testing.T) {
	r := newRig(t, 60)
	r.run("mkfifo started ended")
	slow := r.open(request{Action: "run", Terminal: true, Command: "trap 'echo hung up >ended' HUP; echo >started; until [ -e gate ]; do sleep 0.05; done; echo finished >ended"})
	_ = slow.send(endFrame, nil)
	r.run("cat started")
	_ = slow.conn.Close()
	if got := r.run("sleep 0.2; : >gate; cat ended"); got != "finished\n" {
		t.Errorf("got %q", got)
	}
}

func TestATerminalGivesAllOutputAndDoesNotWaitForBackgroundJobs(t *testing.T) {
	r := newRig(t, 60)
	r.run("mkfifo gate")
	printed, got := r.open(request{Action: "run", Terminal: true, Command: "trap '' HUP; cat gate & seq 20000; exit 7"}).end()
	r.run(": >gate")
	if strings.Count(printed, "\r\n") != 20000 || got.Code != 7 {
		t.Errorf("%d lines, and %+v", strings.Count(printed, "\r\n"), got)
	}
}

func TestAKeptPartStandsForItsBytes(t *testing.T) {
	r := newRig(t, 60)
	digest := sha256.Sum256([]byte("part"))
	first := r.open(request{Action: "put", Path: "first", Mode: 0o600})
	_ = first.send(keepFrame, append(digest[:], "part"...))
	if _, got := first.end(); !got.Kept {
		t.Fatalf("got %+v", got)
	}
	second := r.open(request{Action: "run", Command: "cat first -"})
	_ = second.send(keptFrame, digest[:])
	if printed, _ := second.end(); printed != "partpart" {
		t.Errorf("got %q", printed)
	}
}

func TestOnlyRegularFilesAreTransferred(t *testing.T) {
	r := newRig(t, 60)
	r.run("mkfifo fifo")
	for _, action := range []string{"put", "fetch"} {
		for _, path := range []string{"fifo", ".", "no/such"} {
			if _, got := r.open(request{Action: action, Path: path}).end(); !strings.Contains(got.Error, path) {
				t.Errorf("%s %s: %+v", action, path, got)
			}
		}
	}
}

func TestALinkThatDiedInSilenceTakesNoRequest(t *testing.T) {
	r := newRig(t, 1)
	_ = syscall.Kill(r.server, syscall.SIGSTOP)
	time.Sleep(trustedFor + 100*time.Millisecond)
	if r.open(request{Action: "run", Command: "true"}) != nil {
		t.Error("the request was taken")
	}
	_ = syscall.Kill(r.server, syscall.SIGCONT)
	if err := <-r.ended; err != nil {
		t.Error(err)
	}
}

func TestASpareServesOnlyItsOwnCommandAndIsNoOlderThanAnyOther(t *testing.T) {
	r := newRig(t, 60)
	r.run("echo old >setting")
	early := func(fork int, input string) string {
		c := r.open(request{Action: "run", Early: true, Fork: fork, Command: `s=$(cat setting); echo >>starts; read -r line && echo "$s $line"`})
		_ = c.send(dataFrame, []byte(input+"\n"))
		printed, _ := c.end()
		return printed
	}
	awaitStarts := func(want int) {
		for data := []byte{}; len(data) < want; time.Sleep(time.Millisecond) {
			data, _ = os.ReadFile("starts")
		}
	}
	got := early(1, "a") + early(2, "b")
	awaitStarts(3) // with no third request
	got += early(3, "c")
	awaitStarts(4)
	if err := os.WriteFile("setting", []byte("theirs"), 0o600); err != nil { // as fork 4 does, by another connection
		t.Fatal(err)
	}
	got += early(5, "d") + early(6, "e")
	awaitStarts(7)
	got += r.run("echo new >setting; echo other") + early(6, "f")
	if want := "old a\nold b\nold c\ntheirs d\ntheirs e\nother\nnew f\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
