package lint

import (
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// forUnknownConsumer lowers a grade by one step, and says how each version of
// YAML reads the text, since no tool can be named.
func forUnknownConsumer(text string, g *grade) *grade {
	if g.severity == Note {
		return nil
	}
	severity := Note
	if g.severity == Error {
		severity = Warning
	}
	old, current := readingOf(text, yaml11.Ansible), readingOf(text, yaml11.Core12)
	effect := fmt.Sprintf("is %s in YAML 1.1 and %s in YAML 1.2", old, current)
	switch old {
	case text: // mode: 644, whose digits most tools take for octal
		effect, severity = "is read in base 10", Note
	case current:
		effect = "is " + old + " in YAML"
	}
	message := fmt.Sprintf("%.60s %s, and nothing shows which tool reads this file; write %.60q if it is text", text, effect, text)
	return &grade{g.check, message, severity, leave}
}

func readingOf(text string, d yaml11.Dialect) string {
	s, err := yaml11.Resolve(text, d)
	switch {
	case err != nil:
		return "an error"
	case s.Kind == yaml11.String:
		return "a string"
	}
	return fmt.Sprintf("%.60s", s)
}
