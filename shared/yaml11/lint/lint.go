// Package lint finds the unquoted scalars of a YAML file that mean something
// other than what their author probably intended, and quotes them.
package lint

import (
	"bytes"
	"errors"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/syntax"
)

// A Finding is one surprising scalar.
type Finding struct {
	File string `json:"file"`
	// Line and Column start at 1. Columns count characters.
	Line    int            `json:"line"`
	Column  int            `json:"column"`
	Check   yaml11.Check   `json:"check"`
	Dialect yaml11.Dialect `json:"dialect"`
	// Scalar is what was written.
	Scalar string `json:"scalar"`
	// Key is true when the scalar is a mapping key.
	Key bool `json:"key"`
	// Type and Value are what the scalar becomes. Where the consumer refuses
	// it, Type is "error" and Value is empty.
	Type    string `json:"type"`
	Value   string `json:"value"`
	Message string `json:"message"`
	// Fixable is true when [Fix] would quote the scalar.
	Fixable bool `json:"fixable"`

	offset int // of the scalar in the decoded text
}

// Check returns the findings in one file, in order of position. With an empty
// dialect, each document's is detected from its content and the file's name.
// A file that cannot be parsed is a [*yaml11.Error].
func Check(file string, data []byte, d yaml11.Dialect) ([]Finding, error) {
	_, findings, err := check(file, data, d)
	return findings, err
}

// Fix puts double quotes around each scalar that was meant as text, and
// changes no other byte. It returns the new content and the findings that it
// fixed. Fixing the result again changes nothing.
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
	w := walker{file: file, text: text, cursor: syntax.NewCursor(text), directives: comments}
	for root, err := range syntax.Parse(text) {
		if err != nil {
			return nil, err
		}
		if w.dialect = given; given == "" {
			w.dialect = detect(file, root)
		}
		w.visit(root, place{})
	}
	return w.findings, nil
}
