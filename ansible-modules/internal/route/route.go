// Package route stands before Python in the command that runs an Ansible
// module. It sends the task to the engine, a warm Python or a cold one.
package route

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/warm"
)

// options are what the connection plugin says about a task.
type options struct {
	Session string `json:"session"`
	// Explain starts the line that tells the route. If it is empty, none is printed.
	Explain string `json:"explain"`
	// NoEngine and NoWarmPython are the controller's reasons against those routes.
	NoEngine     string `json:"no_engine"`
	NoWarmPython string `json:"no_warm_python"`
	// Settings are for the engine.
	Settings json.RawMessage `json:"settings"`
}

// Run takes the options in base64, the soft limit on open files, and Ansible's
// command. It returns only if it could not run that.
func Run(args []string) error {
	if len(args) < 3 {
		return errors.New("expected options, a limit and a command")
	}
	var o options
	text, err := base64.RawURLEncoding.DecodeString(args[0])
	if err := errors.Join(err, json.Unmarshal(text, &o)); err != nil {
		return err
	}
	openFiles, argv := args[1], args[2:]
	c := readCommand(argv)
	if err := c.plain(); err != nil {
		o.explain("a cold Python", err.Error())
		return leaveToShell(argv)
	}
	if os.Getenv("_") == os.Args[0] { // where bash names the program that it starts
		_ = os.Setenv("_", c.python[0])
	}
	script, err := c.script()
	if err != nil && c.path != "" {
		return leaveToShell(argv)
	} else if err != nil {
		return err
	}

	declined := o.tryEngine(script)
	notWarm := errors.New(o.NoWarmPython)
	if o.NoWarmPython == "" {
		job := warm.Job{
			Session: o.Session, Python: c.python, Script: script, Path: c.path, OpenFiles: openFiles, Stdout: os.Stdout,
			Starting: func() { o.explain("a warm Python", declined) },
		}
		status, err := job.Run()
		if err == nil {
			return endLike(status)
		}
		notWarm = err
	}
	o.explain("a cold Python", declined+"; "+notWarm.Error())
	status, err := c.cold(script, os.Stdout)
	if err != nil {
		return err
	}
	return endLike(status)
}

// tryEngine returns why the engine did not serve the task.
func (o options) tryEngine(script []byte) string {
	p, err := readPayload(script)
	if err != nil {
		return err.Error()
	}
	return "the engine does not serve " + p.module
}

func (o options) explain(route, reason string) {
	if o.Explain != "" {
		fmt.Printf("%s%s: %s\n", o.Explain, route, strings.Join(strings.Fields(reason), " "))
	}
}
