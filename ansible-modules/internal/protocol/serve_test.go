package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

var testTasks = map[string]Task{
	"echo": func(_ context.Context, r Request) (Result, error) {
		return Result{Values: map[string]any{"args": r.Args, "flags": []bool{r.Check, r.Diff, r.NoLog}}}, nil
	},
	"half": func(context.Context, Request) (Result, error) {
		return Result{Changed: true, Warnings: []string{"careful"}}, errors.New("disk full")
	},
	"panic": func(context.Context, Request) (Result, error) { panic("oops") },
}

// call also checks what holds for every answer.
func call(t *testing.T, stdin io.Reader, args ...string) map[string]any {
	t.Helper()
	var stdout strings.Builder
	ok := serve(t.Context(), testTasks, args, stdin, &stdout)
	line := stdout.String()
	if strings.Count(line, "\n") != 1 || utf8.RuneCountInString(line) != len(line) {
		t.Errorf("the answer is not one line of ASCII: %q", line)
	}
	var answer map[string]any
	if err := json.Unmarshal([]byte(line), &answer); err != nil {
		t.Fatal(err)
	}
	if ok == (answer["failed"] == true) {
		t.Errorf("ok = %v for %s", ok, line)
	}
	return answer
}

func TestSeparatesAnsiblesKeysFromTheUsers(t *testing.T) {
	const input = "\ufeff" + `{"kind": "echo", "_ansible_check_mode": true, "_ansible_no_log": "yes", "_ansible_future": 1, "_ensure": {},` +
		"\r\n" + `"text": "\u0085 é \ud83d\ude00 \\ud800"}`
	want := map[string]any{"changed": false, "flags": []any{true, false, true}, "args": map[string]any{"text": "\u0085 é 😀 \\ud800"}}
	if diff := cmp.Diff(want, call(t, strings.NewReader(input))); diff != "" {
		t.Error(diff)
	}
}

func TestReadsTheNamedFileAndNotStdin(t *testing.T) {
	path := filepath.Join(t.TempDir(), "args")
	if err := os.WriteFile(path, []byte(`{"kind": "echo"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if answer := call(t, iotest.ErrReader(errors.New("stdin was read")), path); answer["failed"] != nil {
		t.Error(answer)
	}
}

func TestAFailureKeepsWhatWasDone(t *testing.T) {
	want := map[string]any{"changed": true, "failed": true, "msg": "disk full", "warnings": []any{"careful"}}
	if diff := cmp.Diff(want, call(t, strings.NewReader(`{"kind": "half"}`))); diff != "" {
		t.Error(diff)
	}
}

func TestBadInputNamesItsCauseAndQuotesNothing(t *testing.T) {
	for input, want := range map[string]string{
		``:                                      "the arguments are empty",
		`{"a": "SECRET`:                         "end too soon",
		`{"a": "SECRET", }`:                     "remove the comma",
		"// SECRET\n{}":                         "no comments",
		`{'a': 'SECRET'}`:                       "double quotes",
		"{\n\"content\": SECRET}":               "not JSON: line 2",
		`{"kind": "echo"} SECRET`:               "not JSON",
		`["SECRET"]`:                            "expected one JSON object",
		`null`:                                  "expected one JSON object",
		"\xff\xfe{\x00}\x00":                    `"kind": is required`,
		`{}`:                                    `"kind": is required: one of echo, half, panic`,
		`{"kind": "ecko"}`:                      `did you mean "echo"`,
		`{"kind": "manifest"}`:                  "needs ensure-module-full",
		`{"kind": "panic"}`:                     "internal error: oops",
		`{"kind": "echo", "a": "SECRET\udce9"}`: `"a": holds bytes that are not UTF-8`,
		`{"kind": "echo", "a": ["\ud83d"]}`:     `"a": holds bytes that are not UTF-8`,
		"{\"kind\": \"echo\", \"a\": \"\xe9\"}": `"a": holds bytes that are not UTF-8`,
		`{"kind": "echo", "_ansible_check_mode": "maybe"}`: "expected true or false",
	} {
		if msg, _ := call(t, strings.NewReader(input))["msg"].(string); !strings.Contains(msg, want) || strings.Contains(msg, "SECRET") {
			t.Errorf("%q: got %q, want %q", input, msg, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"kind": "echo", "a": ["\ud83d\ude00\\", 1.5], "_ensure": {"upload": {"pack": "eA=="}}}`)
	f.Fuzz(func(t *testing.T, input string) {
		request, _, err := decode([]byte(input))
		if line := encode(Result{Values: request.Args}, err); !json.Valid(line) {
			t.Errorf("the answer is not JSON: %s", line)
		}
	})
}
