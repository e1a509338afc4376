package option

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// Advice is the part of a message that names options: `{name}` stands for an
// option, and `{name=value}` for one with a value. Wrap it into an error with
// %w, or list it beside a warning, and each front names the options its own
// way. It is constant text, and never holds a user's.
//
// A verb inside the braces, as in `{set name}`, becomes "use" before a flag.
type Advice string

var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{([a-z]+ )?([a-z0-9_]+)(?:=([^}]*))?\}`) })

// A Spelling returns how a front names an option, with a value unless that is
// empty. It returns "" for an option that goes by its own name.
type Spelling func(name, value string) string

// Error names the options as an apply file, Ansible and Terraform do.
func (a Advice) Error() string { return a.spell(func(string, string) string { return "" }) }

func (a Advice) spell(spelling Spelling) string {
	return reference().ReplaceAllStringFunc(string(a), func(written string) string {
		parts := reference().FindStringSubmatch(written)
		verb, name, value := parts[1], parts[2], parts[3]
		spelled := spelling(name, value)
		switch {
		case spelled != "" && verb != "":
			return "use " + spelled
		case spelled != "":
			return spelled
		case value == "":
			return verb + name
		case value == "true" || value == "false":
			return verb + name + " = " + value
		}
		return fmt.Sprintf("%s%s = %q", verb, name, value)
	})
}

// Text returns a message in which the given advice is spelled.
func (s Spelling) Text(message string, advice ...Advice) string {
	for _, a := range advice {
		message = strings.ReplaceAll(message, a.Error(), a.spell(s))
	}
	return message
}

// Explain returns err's message, with the options of every Advice and *Error
// in it spelled.
func (s Spelling) Explain(err error) string {
	message := err.Error()
	var causes []error
	switch err := err.(type) { //nolint:errorlint // each level is spelled on its own
	case Advice:
		return err.spell(s)
	case *Error:
		if spelled := s(err.Option, ""); spelled != "" {
			return spelled + ": " + s.Explain(err.Err)
		}
		causes = []error{err.Err}
	case interface{ Unwrap() error }:
		causes = []error{err.Unwrap()}
	case interface{ Unwrap() []error }:
		causes = err.Unwrap()
	}
	var spelled strings.Builder
	for _, cause := range causes {
		if cause == nil {
			continue
		}
		if before, after, found := strings.Cut(message, cause.Error()); found {
			spelled.WriteString(before + s.Explain(cause))
			message = after
		}
	}
	return spelled.String() + message
}
