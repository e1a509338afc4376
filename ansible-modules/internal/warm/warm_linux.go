package warm

import (
	"bufio"
	"bytes"
	"embed"
	"encoding/base64"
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

//go:embed python/*.py
var sources embed.FS

var errNotTaken = errors.New("no warm Python took it: Python is older than 3.8 or starts threads, or the task has its own module_utils")

func (j Job) run() (syscall.WaitStatus, error) {
	if j.archive() == [2]int{} {
		return 0, errors.New("the payload has no archive")
	}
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

// archive returns where the script has its ZIP archive: in base64, in quotes, after a name that says so.
func (j Job) archive() [2]int {
	for _, opening := range []string{"\nzip_data='", "\n    ZIPDATA = '", "\n    ZIPDATA = \"\"\""} {
		before, rest, _ := bytes.Cut(j.Script, []byte(opening))
		if size := bytes.IndexByte(rest, opening[len(opening)-1]); size > 0 {
			start := len(before) + len(opening)
			return [2]int{start, start + size}
		}
	}
	return [2]int{}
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
	socket, err := listener.File()
	if err != nil {
		return err
	}
	defer socket.Close()
	bounds := j.archive()
	zipped, err := base64.StdEncoding.AppendDecode(nil, j.Script[bounds[0]:bounds[1]])
	if err != nil {
		return err
	}
	var files [3]*os.File
	for i, content := range [][]byte{serverScript(), nil, zipped} {
		files[i], err = memoryFile(content)
		if err != nil {
			return err
		}
		defer files[i].Close()
	}
	script, lessons, archive := files[0], files[1], files[2]

	cmd := exec.Command(j.Python[0], j.Python[1:]...)
	cmd.Env, cmd.Stdin, cmd.ExtraFiles = environment, script, []*os.File{socket, lifeline, lessons, archive}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}

// serverScript loads the sources as modules. It first takes the task's directory
// off the search path, so that no file there stands in for the standard library.
func serverScript() []byte {
	script := []byte("import sys\ndel sys.path[0]\n")
	for _, name := range []string{"ensure_imports", "ensure_script", "ensure_server"} {
		source, _ := sources.ReadFile("python/" + name + ".py")
		script = fmt.Appendf(script, "sys.modules[%[1]q] = module = type(sys)(%[1]q)\nexec(%+[2]q, vars(module))\n", name, source)
	}
	return script
}

func memoryFile(content []byte) (*os.File, error) {
	fd, err := unix.MemfdCreate("ensure", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "memory")
	_, err = file.WriteAt(content, 0)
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
	if server, err := peer(conn); err != nil || int(server.Uid) != os.Geteuid() {
		return 0, errors.New("another user holds the warm Python's socket")
	}

	// A fork cannot join this process's terminal, so it gets one of its own.
	stdin, hasTerminal := os.Stdin, term.IsTerminal(0)
	if hasTerminal {
		own, device, err := terminal.Open(os.Stdout)
		if err != nil {
			return 0, err
		}
		defer own.Finish()
		defer device.Close()
		stdin = device
	}
	header, _ := json.Marshal(map[string]any{
		"path": []byte(j.Path), "environment": encoded(environment), "terminal": hasTerminal,
		"size": len(j.Script), "archive": j.archive(), "builtin": j.Builtin,
	})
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
