// Package protocol is how Ansible talks to a binary module: one JSON object
// in, and one out.
package protocol

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"
)

// A Request is one task.
type Request struct {
	Kind string
	// Args holds the user's options, less `kind`. Numbers are json.Number.
	Args               map[string]any
	Check, Diff, NoLog bool
}

// A Result is what a task reports. It is printed beside an error too.
type Result struct {
	Changed  bool
	Msg      string
	Warnings []string
	Diff     []Diff
	// Values are further keys of the result, such as `resources`.
	Values map[string]any
}

// A Diff is shown by `--diff`. Prepared, if set, is printed as it is.
type Diff struct {
	Before       *string `json:"before,omitempty"`
	After        *string `json:"after,omitempty"`
	BeforeHeader string  `json:"before_header,omitempty"`
	AfterHeader  string  `json:"after_header,omitempty"`
	Prepared     string  `json:"prepared,omitempty"`
}

// A Task runs one kind of request.
type Task func(context.Context, Request) (Result, error)

// Main serves one request and exits.
func Main(tasks map[string]Task) {
	data, err := io.ReadAll(os.Stdin)
	if len(os.Args) > 1 {
		data, err = os.ReadFile(os.Args[1])
	}
	var args map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = errors.Join(err, decoder.Decode(&args))
	request := Request{Kind: fmt.Sprint(args["kind"]), Args: args,
		Check: args["_ansible_check_mode"] == true, Diff: args["_ansible_diff"] == true, NoLog: args["_ansible_no_log"] == true}
	maps.DeleteFunc(args, func(name string, _ any) bool { return name == "kind" || strings.HasPrefix(name, "_ansible_") })
	var result Result
	if task := tasks[request.Kind]; task != nil && err == nil {
		result, err = task(context.Background(), request)
	} else if err == nil {
		err = fmt.Errorf("unknown kind %q", request.Kind)
	}
	out := map[string]any{"changed": result.Changed, "msg": result.Msg, "warnings": append([]string{}, result.Warnings...), "diff": result.Diff}
	maps.Copy(out, result.Values)
	if err != nil {
		out["failed"], out["msg"] = true, err.Error()
	}
	_ = json.NewEncoder(os.Stdout).Encode(out)
}
