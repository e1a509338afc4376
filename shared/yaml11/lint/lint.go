// Package lint finds the unquoted scalars of a YAML file that mean something
// other than what their author probably intended, and quotes them.
package lint

import (
	"bytes"
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/syntax"
)

// Unknown is the Dialect of a finding in a file that shows no sign of its
// consumer. Such a finding is never an [Error], and never fixed.
const Unknown yaml11.Dialect = "unknown"

// A Finding is one surprising scalar.
type Finding struct {
	File string `json:"file"`
	// Line and Column start at 1. Columns count characters.
	Line     int            `json:"line"`
	Column   int            `json:"column"`
	Check    yaml11.Check   `json:"check"`
	Dialect  yaml11.Dialect `json:"dialect"`
	Severity Severity       `json:"severity"`
	// Scalar is what was written.
	Scalar string `json:"scalar"`
	// Key is true when the scalar is a mapping key.
	Key bool `json:"key"`
	// Type and Value are what the scalar becomes. Where the consumer refuses
	// it, Type is "error" and Value is empty. For [Unknown] they follow YAML 1.1.
	Type    string `json:"type"`
	Value   string `json:"value"`
	Message string `json:"message"`
	// Fixable is true when [Fix] would quote the scalar.
	Fixable bool `json:"fixable"`

	offset int // of the scalar in the decoded text
	// mayBeCompared marks a value that works today, and that quotes would make
	// unequal to the same scalar elsewhere.
	mayBeCompared bool
}

// Check returns the findings in one file, in order of position. With an empty
// dialect, each document's is detected from its content, the file's name and
// the folders around it.
// A file that cannot be parsed is a [*yaml11.Error].
func Check(file string, data []byte, d yaml11.Dialect) ([]Finding, error) {
	_, findings, err := check(file, data, d)
	return findings, err
}

// Fix puts double quotes around each scalar for which there is evidence both
// of the consumer and that text was meant, and changes no other byte. It returns
// the new content and the findings that it fixed. Fixing the result again
// changes nothing.
func Fix(file string, data []byte, d yaml11.Dialect) ([]byte, []Finding, error) {
	source, findings, err := check(file, data, d)
	if err != nil {
		return nil, nil, err
	}
	fixed := slices.DeleteFunc(findings, func(f Finding) bool { return !f.Fixable })
	if len(fixed) == 0 {
		return data, nil, nil
	}
	// No scalar that resolves to another type has a character to escape.
	text, done := make([]byte, 0, len(source.Text)+2*len(fixed)), 0
	for _, f := range fixed {
		text = append(text, source.Text[done:f.offset]...)
		text = append(text, `"`+f.Scalar+`"`...)
		done = f.offset + len(f.Scalar)
	}
	return source.Encode(append(text, source.Text[done:]...)), fixed, nil
}

func check(file string, data []byte, d yaml11.Dialect) (syntax.Source, []Finding, error) {
	if d != "" {
		if _, err := yaml11.ParseDialect(string(d)); err != nil {
			return syntax.Source{}, nil, err
		}
	}
	source, err := syntax.Decode(data)
	var findings []Finding
	if err == nil && !isJSON(source.Text) {
		findings, err = checkText(file, source.Text, d)
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		err = &yaml11.Error{File: file, Line: fault.Line, Column: fault.Column, Message: fault.Message}
	}
	return source, findings, err
}

// isJSON recognises the files in which quotes leave no doubt about any type.
func isJSON(text []byte) bool {
	if start := bytes.TrimSpace(text); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return false
	}
	documents, err := yaml11.Load("", text, yaml11.Core12)
	return err == nil && len(documents) == 1 && documents[0].JSON
}

func checkText(file string, text []byte, given yaml11.Dialect) ([]Finding, error) {
	comments, err := readDirectives(text)
	if err != nil {
		return nil, err
	}
	if given == "" {
		given = comments.dialect
	}
	w := walker{file: file, text: text, cursor: syntax.NewCursor(text), directives: comments, anchored: map[string]int{}}
	location := locate(file)
	for root, err := range location.parse(text, given) {
		if err != nil {
			return nil, err
		}
		w.consumer = location.consumer(root, given)
		w.visit(root, place{inList: root.Kind == yaml.SequenceNode})
	}
	keepEqualScalarsEqual(w.findings)
	return w.findings, nil
}

// keepEqualScalarsEqual withholds the fix of a scalar that also stands where it
// is not fixed: "2.10" is not in the list [2.9, 2.10].
func keepEqualScalarsEqual(findings []Finding) {
	left := map[string]bool{}
	for _, f := range findings {
		left[f.Scalar] = left[f.Scalar] || !f.Fixable
	}
	for i, f := range findings {
		if f.mayBeCompared && left[f.Scalar] {
			findings[i].Fixable = false
		}
	}
}
