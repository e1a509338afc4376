// Package route stands before Python in the command that runs an Ansible
// module. It sends the task to the engine, a warm Python or a cold one.
package route

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/builtin"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/early"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/warm"
)

// options are what the connection plugin says about a task.
type options struct {
	Session string `json:"session"`
	// StandIn says that the input is a stand-in, which names its own action.
	StandIn bool   `json:"stand_in"`
	Action  string `json:"action"`
	// Explain starts the line that tells the route. If it is empty, none is printed.
	Explain string `json:"explain"`
	// NoEngine and NoWarmPython are the controller's reasons against those routes.
	NoEngine     string           `json:"no_engine"`
	NoWarmPython string           `json:"no_warm_python"`
	Settings     builtin.Settings `json:"settings"`
}

type task struct {
	options
	command
	openFiles string
	script    []byte
	isBuiltin bool
}

// Run takes the options in base64, the soft limit on open files, and Ansible's
// command. It returns an error only if it could not run that. Like Python, it
// handles no signal.
func Run(args []string) error {
	if len(args) < 3 {
		return errors.New("expected options, a limit and a command")
	}
	argv := args[2:]
	t := task{command: readCommand(argv), openFiles: args[1]}
	text, err := base64.RawURLEncoding.DecodeString(args[0])
	if err := errors.Join(err, json.Unmarshal(text, &t.options)); err != nil {
		return err
	}
	if t.path == "" && !early.AwaitInput(t.Settings.Preload) {
		return nil
	}
	notPlain := t.plain()
	if notPlain != nil && !t.StandIn {
		t.explain("a cold Python", notPlain.Error())
		return leaveToShell(argv)
	}
	if os.Getenv("_") == os.Args[0] { // where bash names the program that it starts
		_ = os.Setenv("_", t.python[0])
	}
	t.script, err = t.readScript()
	switch {
	case err == nil && t.StandIn:
		if notPlain != nil || !t.serveStandIn(context.Background()) {
			fmt.Println("\n" + standIn(t.script).field("decline"))
		}
		fmt.Print(early.Answered)
		return nil
	case err == nil:
		return t.run(context.Background())
	case t.path != "":
		return leaveToShell(argv)
	}
	return err
}

func (t task) run(ctx context.Context) error {
	p, err := readPayload(t.script)
	if err != nil {
		return endLike(t.runPython(err.Error(), os.Stdout))
	}
	t.isBuiltin = strings.HasPrefix(p.module, "ansible.builtin.")
	declined := t.serve(ctx, p)
	if declined == "" {
		return nil
	}

	declined = p.module + ": " + declined
	after := builtin.Observe(ctx, t.call(p))
	if after == nil {
		return endLike(t.runPython(declined, os.Stdout))
	}
	output, err := newCapture()
	if err != nil {
		return err
	}
	status, err := t.runPython(declined, output.writer)
	_, _ = os.Stdout.Write(after(output.finish()))
	return endLike(status, err)
}

func (t task) serveStandIn(ctx context.Context) (served bool) {
	p, err := standIn(t.script).payload()
	t.Action = standIn(t.script).field("action")
	return err == nil && t.serve(ctx, p) == ""
}

// serve prints the engine's result, or returns why there is none.
func (t task) serve(ctx context.Context, p payload) (declined string) {
	takeTurn(p.module)
	if declined := cmp.Or(t.NoEngine, p.unusual, unusualEnvironment()); declined != "" {
		return declined
	}
	result, declined := builtin.Serve(ctx, t.call(p))
	if declined == "" {
		t.explain("the engine", p.module)
		fmt.Printf("\n%s\n", result)
	}
	return declined
}

func (t task) call(p payload) builtin.Task {
	return builtin.Task{Module: p.module, Action: t.Action, Version: p.version, Args: p.args, Settings: t.Settings}
}

// unusualEnvironment finds what would change how Python works but not how the engine does, such as fakeroot.
func unusualEnvironment() string {
	for _, name := range []string{"LD_PRELOAD", "PYTHONHOME", "PYTHONPLATLIBDIR", "PYTHONIOENCODING", "PYTHONINSPECT", "PYTHONWARNINGS"} {
		if value := os.Getenv(name); value != "" && !strings.EqualFold(value, "utf-8") {
			return name + " is set"
		}
	}
	return ""
}

// runPython is given the reason why the engine did not serve the task.
func (t task) runPython(declined string, stdout *os.File) (syscall.WaitStatus, error) {
	notWarm := t.NoWarmPython
	if notWarm == "" {
		status, err := warm.Job{
			Session: t.Session, Python: t.python, Script: t.script, Path: t.path,
			Builtin: t.isBuiltin, OpenFiles: t.openFiles, Stdout: stdout,
			Starting: func() { t.explain("a warm Python", declined) },
		}.Run()
		if err == nil {
			return status, nil
		}
		notWarm = err.Error()
	}
	t.explain("a cold Python", declined+"; "+notWarm)
	return t.cold(t.script, stdout)
}

func (o options) explain(route, reason string) {
	if o.Explain != "" {
		fmt.Printf("%s%s: %s\n", o.Explain, route, strings.Join(strings.Fields(reason), " "))
	}
}
