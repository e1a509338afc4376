package protocol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/early"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

const usage = `This is an Ansible module. It reads one JSON object from the file named by its
first argument, or from standard input, and prints one:

  echo '{"kind": "line", "path": "app.conf", "line": "Port 22"}' | ensure-module
`

// Main serves one request and exits: with 0, or with 1 if the task failed.
func Main(version string, tasks map[string]Task) {
	switch args := os.Args[1:]; {
	case slices.Contains(args, "--version"):
		fmt.Println("ensure-module", version)
	case slices.Contains(args, "--help") || slices.Contains(args, "-h") || len(args) == 0 && term.IsTerminal(0):
		fmt.Print(usage)
	default:
		// The handlers last until the exit, so that a late signal cannot cut the answer short.
		ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		if isInSession(args) && !early.AwaitInput(func() { rehearse(ctx, tasks) }) {
			break
		}
		if !serve(ctx, tasks, args, os.Stdin, os.Stdout) {
			os.Exit(1)
		}
	}
	os.Exit(0)
}

// isInSession reports whether a session has started the program, in place of the launcher.
func isInSession(args []string) bool { return len(args) > 0 && args[0] == "--in-session" }

// rehearse pays for what is slow only the first time in a process, with a check that uses no state file.
func rehearse(ctx context.Context, tasks map[string]Task) {
	const request = `{"kind": "line", "path": "/nonexistent/file", "create": true, "regexp": "^a", "line": "a b",
		"record": false, "_ansible_check_mode": true, "_ensure": {}}`
	serve(ctx, tasks, nil, strings.NewReader(request), io.Discard)
	engine.Preload(engine.Config{})
}

func serve(ctx context.Context, tasks map[string]Task, args []string, stdin io.Reader, stdout io.Writer) (ok bool) {
	result, err := answer(ctx, tasks, args, stdin)
	output := encode(result, err)
	if isInSession(args) {
		output = append(output, early.Answered...)
	}
	_, writeErr := stdout.Write(output)
	return err == nil && writeErr == nil
}

func answer(ctx context.Context, tasks map[string]Task, args []string, stdin io.Reader) (Result, error) {
	data, err := readInput(args, stdin)
	if err != nil {
		return Result{}, err
	}
	request, delivery, err := decode(data)
	if err != nil {
		return Result{}, err
	}
	task, err := find(tasks, request.Kind)
	if err != nil {
		return Result{}, err
	}
	if err := delivery.setEnvironment(); err != nil {
		return Result{}, err
	}
	run := func(ctx context.Context) (result Result, err error) {
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("internal error: %v", fault)
			}
		}()
		request.Helpers, err = delivery.leaveCache()
		if err != nil {
			return Result{}, err
		}
		expandPaths(request.Kind, request.Args, request.Upload != nil)
		result, err = task(ctx, request)
		return delivery.withhold(result), err
	}
	if delivery.Job != nil {
		return delivery.Job.serve(ctx, data, run)
	}
	return run(ctx)
}

func find(tasks map[string]Task, kind string) (Task, error) {
	if task, ok := tasks[kind]; ok {
		return task, nil
	}
	if kind == listKind {
		return listTree, nil
	}
	kinds := slices.Sorted(maps.Keys(tasks))
	if kind == "" {
		return nil, option.Errorf("kind", "is required: one of %s", strings.Join(kinds, ", "))
	}
	if slices.Contains([]string{"manifest", "object_info", "hcl", "custom"}, kind) {
		return nil, errors.New("the kind " + kind + " needs ensure-module-full")
	}
	if near := option.Suggest(kind, kinds); near != "" {
		return nil, option.Errorf("kind", "%q is unknown; did you mean %q?", kind, near)
	}
	return nil, option.Errorf("kind", "%q is unknown; the kinds are %s", kind, strings.Join(kinds, ", "))
}
