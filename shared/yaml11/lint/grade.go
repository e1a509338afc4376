package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/keyword"
)

// A grade is a surprise, set against the evidence of what was meant.
type grade struct {
	check    yaml11.Check
	message  string
	severity Severity
	fix      fixRule
}

// A fixRule says whether quotes are safe.
type fixRule int

const (
	leave fixRule = iota
	// fixAlways is for a scalar that is refused as it is, or that means the
	// same in quotes.
	fixAlways
	// fixUnlessCompared is for a scalar whose value the quotes change.
	fixUnlessCompared
)

func graded(s *yaml11.Surprise, severity Severity, fix fixRule) *grade {
	return &grade{s.Check, s.Message, severity, fix}
}

// advised is for a scalar that is left, with a remedy that the place suggests.
func advised(s *yaml11.Surprise, severity Severity, remedy string) *grade {
	return &grade{s.Check, s.Effect + "; " + remedy, severity, leave}
}

// inDoubt is for a scalar that may be meant as it is read.
func inDoubt(s *yaml11.Surprise, severity Severity, text string) *grade {
	if !s.Quote {
		return graded(s, severity, leave) // its message has both remedies
	}
	return advised(s, severity, fmt.Sprintf("write %.60q if it is text", text))
}

// gradeValue returns nil for a value whose meaning is plainly intended.
func (c consumer) gradeValue(node yaml11.Node, at place) *grade {
	surprise := c.surpriseIn(&node, at)
	if surprise == nil {
		return c.gradeHelmInteger(node, at)
	}
	s, _ := yaml11.Resolve(node.Text, c.rules()) // a failure is CheckUnreadable
	switch {
	case surprise.Check == yaml11.CheckUnreadable, at.takesOnlyText():
		return graded(surprise, Error, fixAlways)
	case s.Kind == yaml11.Bool:
		return c.withholdUnsafeFix(gradeBoolean(surprise, s, at), at)
	case s.Kind == yaml11.Timestamp: // a schema may want it, and a template prints a date as it was written
		return inDoubt(surprise, Note, s.Text)
	case surprise.Check == yaml11.CheckOctal && keyword.Mode.Ends(at.key):
		return c.gradeMode(surprise, s, at)
	case strings.Contains(at.declaredType(), "Number"):
		return advised(surprise, Warning, "the parameter is a number, so write it in plain decimal digits")
	}
	return c.withholdUnsafeFix(c.gradeNumber(surprise, s, at), at)
}

func (c consumer) surpriseIn(node *yaml11.Node, at place) *yaml11.Surprise {
	switch {
	case at.takesOnlyText(), at.prefersText(c.dialect) && isBooleanWord(node.Text):
		return yaml11.SurpriseInText(node, c.rules())
	case at.inObject && at.key == "mode": // of a projected file: the API wants the number
		return yaml11.SurpriseInValue("defaultMode", node, c.rules())
	case at.declaredType() == "String":
		return yaml11.SurpriseInValue("name", node, c.rules())
	}
	return yaml11.SurpriseInValue(at.key, node, c.rules())
}

func isBooleanWord(text string) bool {
	return slices.ContainsFunc([]string{"yes", "no", "on", "off", "y", "n"}, func(word string) bool {
		return strings.EqualFold(word, text)
	})
}

// withholdUnsafeFix withholds a fix where a schema that lint does not read may want the
// type that the value has.
func (c consumer) withholdUnsafeFix(g *grade, at place) *grade {
	if g.fix == fixUnlessCompared && (at.inObject || c.valuesSchema) {
		g.fix = leave
	}
	return g
}

var countryWords = keyword.List{"country", "countries", "language", "lang"}

func gradeBoolean(surprise *yaml11.Surprise, s yaml11.Scalar, at place) *grade {
	isNorway := s.Text == "no" && countryWords.In(at.key) && !keyword.Switch.In(at.key)
	isCode := len(s.Text) == 2 && (at.list.codes || s.Text == strings.ToUpper(s.Text) && keyword.Place.Ends(at.key))
	switch {
	case isNorway, isCode:
		return graded(surprise, Error, fixUnlessCompared)
	case !surprise.Quote:
		return graded(surprise, Note, leave)
	}
	return advised(surprise, Warning, fmt.Sprintf("write %q if it is text, or %s if it is a switch", s.Text, s))
}

func (c consumer) gradeMode(surprise *yaml11.Surprise, s yaml11.Scalar, at place) *grade {
	switch {
	case s.Rule == yaml11.RuleDecimal && surprise.Quote: // a module that takes an integer still reads "644" as 644
		return graded(surprise, Error, fixAlways)
	case s.Rule == yaml11.RuleDecimal:
		return graded(surprise, Error, leave)
	case c.dialect == yaml11.Ansible && at.isFileModuleArgument():
		return graded(surprise, Note, fixAlways)
	case strings.HasSuffix(strings.ToLower(at.key), "umask"): // it is mostly printed, as 23 for 0027
		return inDoubt(surprise, Warning, s.Text)
	}
	return advised(surprise, Note, fmt.Sprintf("write %q unless what reads it takes an integer", s.Text))
}

func (c consumer) gradeNumber(surprise *yaml11.Surprise, s yaml11.Scalar, at place) *grade {
	asWritten := s.String() == s.Text
	sameAmount := s.Rule == yaml11.RuleFloat || strings.TrimLeft(s.Text, "0") == strings.TrimLeft(s.String(), "0")
	switch {
	case asWritten && s.Kind == yaml11.String && surprise.Quote:
		return graded(surprise, Note, fixAlways)
	case asWritten && s.Kind != yaml11.String:
		return inDoubt(surprise, Note, s.Text)
	case !surprise.Quote || !c.meansText(s, at):
		if sameAmount && !asWritten && (at.list.numbers || s.Rule != yaml11.RuleFloat) {
			return inDoubt(surprise, Note, s.Text)
		}
		return inDoubt(surprise, Warning, s.Text)
	case at.list.numbers && at.declaredType() == "": // one string among numbers may not sort or validate
		return advised(surprise, Error, "quote every item of the list if they are text")
	}
	return graded(surprise, Error, fixUnlessCompared)
}

// meansText reports whether there is evidence that digits were meant as text.
func (c consumer) meansText(s yaml11.Scalar, at place) bool {
	const longestSmallID = 6 // a VLAN's or a user's ID is a number; an account's is not
	return s.Rule == yaml11.RuleBase60 || keyword.Text.Ends(at.key) || at.declaredType() == "String" ||
		keyword.Identifier.Ends(at.key) && (len(s.Text) > longestSmallID && s.Rule != yaml11.RuleHex || keyword.Text.In(at.key)) ||
		c.dialect == yaml11.Core12 && at.parent == "matrix"
}

// gradeKey grades a key that does not arrive as it was written. Ansible keeps a
// key's type, so there a table may well be indexed by booleans or numbers.
func (c consumer) gradeKey(text string, surprise *yaml11.Surprise, keys neighbours) *grade {
	switch {
	case surprise.Check == yaml11.CheckUnreadable:
		return graded(surprise, Error, fixAlways)
	case surprise.Check == yaml11.CheckDate && c.rules() == yaml11.Ansible:
		return inDoubt(surprise, Note, text)
	case surprise.Check == yaml11.CheckBoolean && keys.text && c.dialect != Unknown:
		return graded(surprise, Error, fixUnlessCompared)
	}
	return inDoubt(surprise, Warning, text)
}
