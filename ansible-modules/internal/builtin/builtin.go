// Package builtin does the work of Ansible's most used modules without Python,
// and records what they and all other modules write.
//
// It serves a task only where the tests show the same files and the same result
// as Ansible's own module. It declines all else, every error included, before
// it has changed anything.
package builtin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/record"
)

// Settings are the user's choices for one host.
type Settings = record.Settings

// A Task is one call of a module. The process has its user, directory, environment and umask.
type Task struct {
	// Module is the full name, such as ansible.builtin.file.
	Module string
	// Action is the task's, as the playbook names it. It may run several modules.
	Action string
	// Version is that of ansible-core.
	Version string
	// Args has the options beside Ansible's own keys.
	Args     json.RawMessage
	Settings Settings
}

type module struct {
	options []option
	run     func(context.Context, *task) (result, error)
	// wishes is set for a module that writes files.
	wishes func(*task) []record.Wish
}

var modules = map[string]module{
	"ansible.builtin.file":        {fileOptions, runFile, fileWishes},
	"ansible.builtin.copy":        {copyOptions, runCopy, copyWishes},
	"ansible.builtin.lineinfile":  {lineinfileOptions, runLineinfile, lineWishes},
	"ansible.builtin.blockinfile": {blockinfileOptions, runBlockinfile, blockWishes},
	"ansible.builtin.replace":     {replaceOptions, runReplace, replaceWishes},
	"ansible.builtin.stat":        {statOptions, runStat, nil},
	"ansible.builtin.slurp":       {slurpOptions, runSlurp, nil},
	"ansible.builtin.command":     {commandOptions, runCommand, nil},
}

// readers are the modules that change nothing, and so need no watch.
var readers = []string{"stat", "slurp", "find", "setup", "ping", "getent", "wait_for", "package_facts", "service_facts"}

// Serve returns what the module would print, or why Ansible's own must run.
func Serve(ctx context.Context, given Task) (output []byte, declined string) {
	m, known := modules[given.Module]
	if strings.HasPrefix(given.Module, "ansible.legacy.") {
		return nil, "the module is the user's own"
	} else if !known {
		return nil, "the engine does not have this module"
	}
	t, err := newTask(given)
	if err != nil {
		return nil, err.Error()
	}
	r, err := t.serve(ctx, m)
	if _, refused := errors.AsType[refusal](err); refused {
		return appendJSON(nil, result{"failed": true, "changed": false, "msg": err.Error()}), ""
	}
	if err != nil && t.noLog {
		return nil, "the reason is hidden by no_log"
	}
	if err != nil {
		return nil, err.Error()
	}

	t.log()
	r["invocation"] = result{"module_args": t.options}
	output = appendJSON(nil, r)
	return t.finish(ctx, m, output, r["changed"] == true, r["failed"] == true), ""
}

// maxAttempts bounds how often an edit starts again because another program wrote the file.
const maxAttempts = 100

func (t *task) serve(ctx context.Context, m module) (r result, err error) {
	optionsErr := t.readOptions(m.options)
	if m.wishes != nil {
		if err := t.checkLock(ctx); err != nil {
			return nil, err
		}
	}
	switch {
	case t.core == 0 || runtime.GOOS != "linux":
		return nil, errors.New("the engine serves modules for ansible-core 2.16, 2.17, 2.19 and 2.20, on Linux")
	case optionsErr != nil:
		return nil, optionsErr
	case t.internal["debug"] == true || t.asksForTracebacks():
		return nil, errors.New("debugging output is asked for")
	case m.wishes != nil && isHardened():
		return nil, errors.New("the host has SELinux or is in FIPS mode")
	}
	for range maxAttempts {
		r, err = m.run(ctx, t)
		if !errors.Is(err, errStale) {
			break
		}
	}
	return r, err
}

func (t *task) asksForTracebacks() bool {
	events, _ := t.internal["tracebacks_for"].([]any)
	return len(events) > 0
}

// isHardened reports whether Ansible's modules would set labels, or do without MD5.
func isHardened() bool {
	fips, _ := os.ReadFile("/proc/sys/crypto/fips_enabled")
	return exists("/sys/fs/selinux/enforce") || bytes.HasPrefix(fips, []byte("1"))
}

// Observe is called before Ansible's own module runs, whichever it is. If after
// is not nil, it takes that module's output, records the task, and returns the
// output with any warnings added.
func Observe(ctx context.Context, given Task) (after func(output []byte) []byte) {
	t, err := newTask(given)
	if err != nil || t.check || !t.settings.Record || slices.Contains(readers, strings.TrimPrefix(given.Module, "ansible.builtin.")) {
		return nil
	}
	m := modules[given.Module]
	_ = t.readOptions(m.options) // the module itself judges them
	t.watch.Start(ctx)
	if m.wishes != nil {
		path := t.text("path")
		if t.has("dest") {
			path = t.copyDestination()
		}
		t.watch.See(path, t.text("state") == "absent" || t.flag("recurse"))
	}
	return func(output []byte) []byte {
		// Whatever a module prints around its result stays as it is.
		lines := bytes.SplitAfter(output, []byte("\n"))
		for i, line := range lines {
			var r struct{ Changed, Failed any }
			if bytes.HasPrefix(line, []byte("{")) && json.Unmarshal(line, &r) == nil {
				object := bytes.TrimRight(line, "\r\n")
				lines[i] = slices.Concat(t.finish(ctx, m, object, r.Changed == true, r.Failed == true), line[len(object):])
				break
			}
		}
		return bytes.Join(lines, nil)
	}
}

// finish records a task, and adds to its result what the user must hear.
func (t *task) finish(ctx context.Context, m module, object []byte, changed, failed bool) []byte {
	if t.check {
		return object
	}
	var wishes []record.Wish
	if m.wishes != nil && !failed && t.settings.Record && !t.has("_diff_peek") {
		wishes = m.wishes(t)
	}
	outcome := t.watch.Finish(ctx, changed || failed, wishes)
	if outcome.Warnings == nil && outcome.Failure == "" {
		return object
	}

	var members map[string]json.RawMessage
	var earlier []json.RawMessage
	_ = json.Unmarshal(object, &members)
	_ = json.Unmarshal(members["warnings"], &earlier)
	r, warnings := result{}, []any{}
	for name, value := range members {
		r[name] = value
	}
	for _, warning := range earlier {
		warnings = append(warnings, warning)
	}
	for _, warning := range outcome.Warnings {
		warnings = append(warnings, warning)
	}
	r["warnings"] = warnings
	if outcome.Failure != "" {
		r["failed"], r["msg"] = true, outcome.Failure
	}
	return appendJSON(nil, r)
}
