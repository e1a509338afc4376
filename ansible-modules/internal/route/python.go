package route

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
)

// A command is how Ansible asked for a module to be run.
type command struct {
	python []string
	// path is the payload's file, or empty if it comes on standard input.
	path string
}

func readCommand(argv []string) command {
	last := argv[len(argv)-1]
	if len(argv) > 1 && strings.HasPrefix(filepath.Base(last), "AnsiballZ_") {
		return command{argv[:len(argv)-1], last}
	}
	return command{python: argv}
}

// plain returns an error unless the command starts Python and does nothing
// else. A wrapper might choose another user, root directory or environment.
func (c command) plain() error {
	words := c.python
	if len(words) == 2 && words[0] == "/usr/bin/env" {
		words = words[1:]
	}
	if len(words) != 1 || !regexp.MustCompile(`^(platform-)?python[0-9.]*$`).MatchString(filepath.Base(words[0])) {
		return fmt.Errorf("the interpreter is %q, not a plain Python", strings.Join(c.python, " "))
	}
	path, err := exec.LookPath(words[0])
	if err != nil {
		return fmt.Errorf("there is no %s", words[0])
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	start := make([]byte, 4)
	_, _ = io.ReadFull(file, start)
	if !isProgram[string(start)] {
		return errors.New("the interpreter " + path + " is a script")
	}
	return nil
}

// isProgram holds the starts of ELF and Mach-O files.
var isProgram = map[string]bool{"\x7fELF": true, "\xcf\xfa\xed\xfe": true, "\xca\xfe\xba\xbe": true}

func (c command) readScript() ([]byte, error) {
	if c.path != "" {
		return os.ReadFile(c.path)
	}
	return io.ReadAll(os.Stdin)
}

// cold runs a payload that has been read, in a new Python.
func (c command) cold(script []byte, stdout *os.File) (syscall.WaitStatus, error) {
	cmd := exec.Command(c.python[0], c.python[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(script), stdout, os.Stderr
	if c.path != "" {
		cmd.Stdin, cmd.Args = os.Stdin, append(cmd.Args, c.path)
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.Sys().(syscall.WaitStatus), nil
}

// leaveToShell replaces this process with the command. The shell then words any failure to start it.
func leaveToShell(argv []string) error {
	return syscall.Exec("/bin/sh", append([]string{"/bin/sh", "-c", `"$@"`, "/bin/sh"}, argv...), os.Environ())
}

// endLike ends this process as Python ended. A shell raises the signal, since Go handles many itself.
func endLike(status syscall.WaitStatus, err error) error {
	if err != nil {
		return err
	}
	if !status.Signaled() {
		os.Exit(status.ExitStatus())
	}
	return syscall.Exec("/bin/sh", []string{"sh", "-c", fmt.Sprintf("kill -%d $$", int(status.Signal()))}, nil)
}
