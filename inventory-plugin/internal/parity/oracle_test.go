package parity

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

//go:embed testdata/ansible_inventory_batch.py
var batch string

// question is one command line, and the folder to run it in.
type question struct {
	Dir  string   `json:"dir"`
	Args []string `json:"args"`
}

// ask returns what ansible-inventory prints for each question, in the lab's environment.
func ask(lab *testlab.Lab, questions []question) []testlab.Output {
	lab.T.Helper()
	shebang, _, _ := strings.Cut(lab.Read(testlab.Tool(lab.T, "ansible-inventory")), "\n")
	python := strings.TrimPrefix(shebang, "#!")
	if !strings.Contains(python, "python") || strings.Contains(python, " ") {
		python = "python3"
	}
	input, err := json.Marshal(questions)
	if err != nil {
		lab.T.Fatal(err)
	}
	cmd := lab.Command(python, "-c", batch)
	cmd.Stdin = bytes.NewReader(input)
	out := lab.Capture(cmd)
	var answers []testlab.Output
	if err := json.Unmarshal([]byte(out.Stdout), &answers); err != nil || len(answers) != len(questions) {
		lab.T.Fatalf("ansible-inventory gave %d answers to %d questions: %v\n%s", len(answers), len(questions), err, out.Stderr)
	}
	return answers
}
