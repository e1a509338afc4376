// Package tfrun describes the run of Terraform or OpenTofu that started this
// provider. The plugin protocol does not say whether a plan is being saved or
// applied, so this is read from the parent process. Where that cannot be done,
// as under a debugger, the run has no arguments and asks for nothing.
package tfrun

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Run is one command line of Terraform.
type Run struct {
	// Started is when the process began.
	Started time.Time
	// startID is the start as the system counts it, which every reader gets alike.
	startID int64
	// bootID tells machines apart, where the start is counted from the boot.
	bootID string
	// OpenTofu is false for Terraform.
	OpenTofu bool
	// args follow the program's name, and extra are those from TF_CLI_ARGS.
	args, extra []string
}

// Current returns the run that started this process.
var Current = sync.OnceValue(func() Run {
	run, err := describeProcess(os.Getppid())
	if err != nil || len(run.args) == 0 {
		return Run{}
	}
	run.OpenTofu, run.args = strings.Contains(filepath.Base(run.args[0]), "tofu"), run.args[1:]
	run.extra = strings.Fields(os.Getenv("TF_CLI_ARGS") + " " + os.Getenv("TF_CLI_ARGS_"+run.Command()))
	return run
})

// ID is the same for all the provider processes of the run, and for no other
// run's. It is empty if the run is not known.
func (r Run) ID() string {
	if r.Started.IsZero() {
		return ""
	}
	return fmt.Sprintf("%d-%d-%s", os.Getppid(), r.startID, r.bootID)
}

// Command returns the subcommand, such as "plan".
func (r Run) Command() string {
	for _, arg := range r.args {
		if !strings.HasPrefix(arg, "-") {
			return arg
		}
	}
	return ""
}

// Has reports whether a flag, named without its dash, is given and not false.
func (r Run) Has(flag string) bool {
	return slices.ContainsFunc(slices.Concat(r.args, r.extra), func(arg string) bool {
		name, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		return strings.HasPrefix(arg, "-") && name == flag && value != "false"
	})
}

// Destroys reports that the run creates and updates nothing. It still makes an ordinary plan first.
func (r Run) Destroys() bool { return r.Command() == "destroy" || r.Has("destroy") }
