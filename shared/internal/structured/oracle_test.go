package structured

import (
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) func(failer) T {
	return func(t failer) T {
		t.Helper()
		if err != nil {
			t.Fatalf("%v", err)
		}
		return value
	}
}

// An oracle is Python's json, tomllib, configparser and PyYAML.
type oracle struct {
	requests *json.Encoder
	answers  *json.Decoder
}

func startOracle(t *testing.T) oracle {
	python := exec.Command(testlab.Tool(t, "python3"), "testdata/oracle.py")
	input, output := must(python.StdinPipe())(t), must(python.StdoutPipe())(t)
	if err := python.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		input.Close()
		_ = python.Wait()
	})
	o := oracle{json.NewEncoder(input), json.NewDecoder(output)}
	o.answers.UseNumber()
	return o
}

func (o oracle) ask(t failer, request map[string]any) any {
	t.Helper()
	var answer struct {
		Value any
		Error string
	}
	if err := o.requests.Encode(request); err != nil {
		t.Fatalf("asking Python: %v", err)
	}
	if err := o.answers.Decode(&answer); err != nil || answer.Error != "" {
		t.Fatalf("Python: %v %s\n%v", err, answer.Error, request)
	}
	return answer.Value
}

func (o oracle) read(t failer, format Format, text string) map[string]any {
	t.Helper()
	return o.ask(t, map[string]any{"format": format.Name, "text": text}).(map[string]any)
}
