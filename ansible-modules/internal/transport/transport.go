// Package transport holds the roles in which the connection plugin
// ensure.core.ssh starts ensure-module. The two ship together, so they are private.
package transport

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/route"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/session"
)

var roles = map[string]func(args []string) error{
	"--relay":   relay,
	"--session": serve,
	"--locate":  locate,
	"--task":    route.Run,
}

// RunIfAsked returns at once unless the first argument names a role. Then it plays that, and exits.
func RunIfAsked() {
	if len(os.Args) < 2 || roles[os.Args[1]] == nil {
		return
	}
	if err := roles[os.Args[1]](os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "ensure-module:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// relay reads its plan, and prints one line once its socket listens: where the host has this program.
func relay([]string) error {
	useOneThread()
	var plan session.Plan
	if err := json.NewDecoder(os.Stdin).Decode(&plan); err != nil {
		return err
	}
	return session.Relay(plan, func(hello string) { fmt.Println(hello) })
}

func serve(args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("expected the session's ID, not %q", args)
	}
	useOneThread()
	hello := location()
	if err := protocol.LeaveCache(); err != nil {
		return err
	}
	return session.Serve(args[0], hello, polled(os.Stdin), polled(os.Stdout))
}

// polled returns a file that waits without holding the one thread, from which Go would first have to take it back.
func polled(file *os.File) *os.File {
	fd := file.Fd()
	_ = syscall.SetNonblock(int(fd), true)
	return os.NewFile(fd, file.Name())
}

// useOneThread is for the roles that only pass bytes on. Waking other threads would cost more than the work.
func useOneThread() { runtime.GOMAXPROCS(1) }

func locate([]string) error {
	_, err := fmt.Println("ensure-program", location())
	return err
}

// location is this program's absolute path, or else why tasks cannot start it by that.
func location() string {
	path, err := route.Locate()
	if err != nil {
		return err.Error()
	}
	return path
}
