package lint

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/syntax"
)

const (
	marker    = "ensure-lint:"
	wholeFile = 0 // as a line number
)

// A directive is a word and perhaps a list; what follows it is free text.
var directivePattern = regexp.MustCompile(`(?:^|\s)(#)\s*` + marker + `\s*([^\s=]*)(?:\s*=\s*([^\s,]*(?:,\s*[^\s,]+)*))?`)

// directives holds what a file's "# ensure-lint:" comments ask for.
type directives struct {
	dialect yaml11.Dialect
	ignored map[int][]yaml11.Check // by line
}

func (d *directives) ignores(line int, check yaml11.Check) bool {
	return slices.Contains(d.ignored[line], check) || slices.Contains(d.ignored[wholeFile], check)
}

// readDirectives refuses a comment that it does not understand, since a typing
// mistake would otherwise be ignored in silence.
func readDirectives(text []byte) (directives, error) {
	d := directives{ignored: map[int][]yaml11.Check{}}
	if !bytes.Contains(text, []byte(marker)) {
		return d, nil
	}
	var pending []yaml11.Check // from comments on lines of their own
	for i, line := range lines(string(text)) {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' && pending != nil {
			d.ignored[i+1], pending = pending, nil
		}
		if !strings.Contains(line, marker) {
			continue
		}
		m := directivePattern.FindStringSubmatchIndex(line)
		if m == nil {
			continue
		}
		argument := ""
		if m[6] >= 0 {
			argument = line[m[6]:m[7]]
		}
		checks, err := d.apply(line[m[4]:m[5]], argument)
		switch {
		case err != nil:
			return d, &syntax.Error{Line: i + 1, Column: utf8.RuneCountInString(line[:m[2]]) + 1, Message: err.Error()}
		case strings.HasPrefix(strings.TrimSpace(line), "#"):
			pending = append(pending, checks...)
		default:
			d.ignored[i+1] = append(d.ignored[i+1], checks...)
		}
	}
	return d, nil
}

// lines splits text where the parser counts a new line.
func lines(text string) []string {
	return strings.Split(strings.Map(func(r rune) rune {
		if syntax.IsBreak(r) {
			return '\n'
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n")), "\n")
}

// apply records a directive about the whole file, and returns the checks that
// one about a single line turns off.
func (d *directives) apply(verb, argument string) (checks []yaml11.Check, err error) {
	switch verb {
	case "ignore":
		return parseChecks(argument)
	case "ignore-file":
		checks, err = parseChecks(argument)
		d.ignored[wholeFile] = append(d.ignored[wholeFile], checks...)
		return nil, err
	case "dialect":
		d.dialect, err = yaml11.ParseDialect(argument)
		return nil, err
	}
	return nil, fmt.Errorf("unknown directive %q: expected ignore, ignore-file or dialect", verb)
}

func parseChecks(list string) ([]yaml11.Check, error) {
	known := yaml11.Checks()
	if list == "" {
		return known, nil
	}
	var checks []yaml11.Check
	for name := range strings.SplitSeq(list, ",") {
		check := yaml11.Check(strings.TrimSpace(name))
		if !slices.Contains(known, check) {
			return nil, fmt.Errorf("unknown check %q: expected one of %v", check, known)
		}
		checks = append(checks, check)
	}
	return checks, nil
}
