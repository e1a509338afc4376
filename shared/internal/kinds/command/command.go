// Package command is the kind that runs a program, and only when a guard says so.
package command

import (
	"errors"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Kind is the registry's entry.
var Kind = spec.Kind{
	Definition: kind.Definition{
		Name: "command", Summary: "Run a command, only when a guard says so",
		Details: []string{
			"It runs if any guard calls for it: `creates` is missing, `unless` fails, or `watch` or `triggers` differ from the last success. " +
				"A command with no guard is refused.",
			"A failure records nothing, so the next run tries again. A preview runs `unless` and nothing else.",
		},
		Usage: "NAME [ARGV...]", Arguments: []string{"name", "argv"},
		Examples: []string{
			"ensure command dhparam --creates /etc/ssl/dh.pem -- openssl dhparam -out /etc/ssl/dh.pem 2048",
			"ensure command aliases --watch /etc/aliases -- newaliases",
			"ensure command app-user --unless 'id app' --shell 'useradd --system app'",
		},
		Identity: []string{"name"}, Effects: []string{run}, Prints: true,
	},
	New:  func() kind.Spec { return &Command{} },
	Owns: spec.Nothing, Actor: func([]kind.Spec) action.Actor { return actor{} },
}

const run, creates, triggers = "run", "creates", "triggers"

// Command holds when its guards do.
type Command struct {
	kind.Common
	Argv            []string
	Shell           string
	Creates, Unless string
	Watch           []string
	Triggers        any
	Chdir           string
	Environment     map[string]string
	Timeout         time.Duration
	Sensitive       bool
}

func (*Command) Kind() string { return "command" }

func (c *Command) Options() option.Set {
	return action.Options(&c.Common, "What the host records the command under. Two runs of one name never overlap.", option.Set{
		{Name: "argv", Field: &c.Argv, Doc: "The program and its arguments, which no shell reads."},
		{Name: "shell", Field: &c.Shell, Doc: "A script for `/bin/sh`, in place of `argv`."},
		{Name: creates, Field: &c.Creates, Doc: "Run if this path is missing. It must exist afterwards."},
		{Name: "unless", Field: &c.Unless, Doc: "Run if this script for `/bin/sh` fails. It must succeed afterwards. Previews run it too, so it must change nothing."},
		{Name: "watch", Field: &c.Watch, Doc: "Run if the content of these files or folders differs from that at the last success."},
		{Name: triggers, Field: &c.Triggers, Doc: "Run if this text, list or mapping differs from that at the last success."},
		{Name: "chdir", Field: &c.Chdir, Doc: "The folder to run in. A relative `creates` or `watch` is there too."},
		{Name: "environment", Field: &c.Environment, Doc: "Variables to add to the environment. On the command line, each is `NAME=VALUE`."},
		{Name: "timeout", Field: &c.Timeout, Doc: "How long the command, or `unless`, may run before its whole process group is ended, such as `5m`. The default is no limit."},
		{Name: "sensitive", Field: &c.Sensitive, Doc: "Keep the command's output out of results and errors."},
	})
}

// Check reports a command that cannot run, or that would run every time.
func (c *Command) Check() error {
	errs := []error{action.CheckPaths("watch", c.Watch...)}
	fail := func(name string, advice option.Advice) { errs = append(errs, &option.Error{Option: name, Err: advice}) }
	if action.CheckPaths("name", c.Path) != nil {
		fail("name", "must be text that is not empty")
	}
	if c.Creates != "" {
		errs = append(errs, action.CheckPaths(creates, c.Creates))
	}
	for name := range c.Environment {
		if name == "" || strings.Contains(name, "=") {
			errs = append(errs, option.Errorf("environment", "%q cannot be the name of a variable", name))
		}
	}
	switch {
	case !c.Wanted():
	case len(c.Argv) > 0 && c.Shell != "":
		fail("shell", "give only one of {argv} and {shell}")
	case c.Shell == "" && (len(c.Argv) == 0 || c.Argv[0] == ""):
		fail("argv", "is required, unless {shell} is given")
	case c.Creates == "" && strings.TrimSpace(c.Unless) == "" && len(c.Watch) == 0 && c.Triggers == nil:
		errs = append(errs, option.Advice("a command with no guard would run every time; give {creates}, {unless}, {watch} or {triggers}"))
	}
	return errors.Join(errs...)
}
