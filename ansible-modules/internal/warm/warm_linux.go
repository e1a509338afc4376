package warm

import (
	"bufio"
	_ "embed" // for the server
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/terminal"
)

//go:embed server.py
var server string

var errNotTaken = errors.New("this Python cannot be kept warm: it is older than 3.8, or starts threads")

func (j Job) run() (syscall.WaitStatus, error) {
	lasting, passing := splitEnvironment()
	k, err := j.key(lasting)
	if err != nil {
		return 0, err
	}
	// Such a name leaves no file. Anyone can dial it or take it, so each end checks the other's user.
	address := &net.UnixAddr{Name: fmt.Sprintf("@ensure-python-%x", k)}
	status, err := j.submit(address, passing)
	if err == nil {
		return status, nil
	}
	// There was none, or it found that its files have changed.
	if err := j.start(address, k, lasting); err != nil {
		return 0, err
	}
	return j.submit(address, passing)
}

// start hands a new Python a socket that already listens, so there is no need to wait for it.
func (j Job) start(address *net.UnixAddr, k key, environment []string) error {
	listener, err := net.ListenUnix("unix", address)
	if errors.Is(err, syscall.EADDRINUSE) { // another task has just done it
		return nil
	} else if err != nil {
		return err
	}
	defer listener.Close()
	lifeline, err := askKeeper(j.Session, k)
	if err != nil {
		return err
	}
	defer lifeline.Close()
	socket, socketErr := listener.File()
	defer socket.Close()
	source, sourceErr := memoryFile(server)
	defer source.Close()
	compiled, compiledErr := memoryFile("")
	defer compiled.Close()
	if err := errors.Join(socketErr, sourceErr, compiledErr); err != nil {
		return err
	}

	cmd := exec.Command(j.Python[0], j.Python[1:]...)
	cmd.Env, cmd.Stdin, cmd.ExtraFiles = environment, source, []*os.File{socket, lifeline, compiled}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}

func memoryFile(content string) (*os.File, error) {
	fd, err := unix.MemfdCreate("ensure", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "memory")
	_, err = file.WriteAt([]byte(content), 0)
	return file, err
}

// submit sends the job, and waits for its end. The payload starts only on the
// byte that follows Python's acceptance, so an error means that it did not.
func (j Job) submit(address *net.UnixAddr, environment map[string]string) (syscall.WaitStatus, error) {
	conn, err := net.DialUnix("unix", nil, address)
	if err != nil {
		return 0, errNotTaken
	}
	defer conn.Close()
	if uid, err := peer(conn); err != nil || int(uid) != os.Geteuid() {
		return 0, errors.New("another user holds the warm Python's socket")
	}

	// A fork cannot join this process's terminal, so it gets one of its own.
	stdin, hasTerminal := os.Stdin, term.IsTerminal(0)
	if hasTerminal {
		own, device, err := terminal.Open(j.Stdout)
		if err != nil {
			return 0, err
		}
		defer own.Finish()
		defer device.Close()
		stdin = device
	}
	header, _ := json.Marshal(map[string]any{"path": []byte(j.Path), "environment": encoded(environment), "terminal": hasTerminal, "size": len(j.Script)})
	_, _, _ = conn.WriteMsgUnix([]byte{0}, unix.UnixRights(int(stdin.Fd()), int(j.Stdout.Fd()), 2), nil)
	_, _ = (&net.Buffers{header, []byte("\n"), j.Script}).WriteTo(conn)
	replies := bufio.NewReader(conn)
	if _, err := replies.ReadByte(); err != nil {
		return 0, errNotTaken
	}
	j.Starting()
	_, _ = io.WriteString(conn, "\n")

	var status syscall.WaitStatus
	if _, err := fmt.Fscanln(replies, &status); err != nil {
		return syscall.WaitStatus(syscall.SIGKILL), nil //nolint:nilerr // what supervised it was killed
	}
	return status, nil
}

// encoded keeps values that are not UTF-8.
func encoded(environment map[string]string) map[string][]byte {
	values := map[string][]byte{}
	for name, value := range environment {
		values[name] = []byte(value)
	}
	return values
}
