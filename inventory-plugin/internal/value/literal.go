package value

import (
	"errors"
	"fmt"
	"strings"
)

const maxLiteralDepth = 200

var (
	errNoLiteral  = errors.New("not a literal")
	errUnhashable = errors.New("a list, set or mapping cannot be a key or a member of a set; quote the value to keep it as text")
	errTooDeep    = fmt.Errorf("the value is nested more than %d deep", maxLiteralDepth)
)

// ParseLiteral returns the value that Ansible makes of text. Tuples and sets become lists, and bytes unsafe text.
// The error is for the few literals that make Ansible fail, such as {{1}}.
func ParseLiteral(text string) (any, error) {
	if strings.Count(text, ".") > 1 && strings.Trim(text, "0123456789.") == "" {
		return text, nil // an address, the commonest value of all
	}
	p := literalParser{rest: text}
	v, err := p.tuple(0)
	switch {
	case errors.Is(err, errTooDeep):
		return nil, err
	case err != nil || p.peek() != 0 || strings.ContainsRune(text, 0):
		return text, nil //nolint:nilerr // What is no literal is text.
	case p.unhashable:
		return nil, errUnhashable
	}
	return v, nil
}

type literalParser struct {
	rest       string
	depth      int
	unhashable bool
}

// peek returns the next character that matters, or 0 at the end.
func (p *literalParser) peek() byte {
	p.rest = strings.TrimLeft(p.rest, " \t\f")
	if p.rest == "" || p.rest[0] == '#' {
		return 0
	}
	return p.rest[0]
}

func (p *literalParser) take(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.rest = p.rest[min(1, len(p.rest)):]
	return true
}

// tuple reads one value, or with commas a list, up to and including closer.
func (p *literalParser) tuple(closer byte) (any, error) {
	first, err := p.value()
	switch {
	case err != nil:
		return nil, err
	case closer == 0 && p.peek() == 0, closer != 0 && p.take(closer):
		return first, nil
	case !p.take(','):
		return nil, errNoLiteral
	}
	return p.items(List{first}, closer)
}

// items reads the rest of a list whose last item, if any, was followed by a comma.
func (p *literalParser) items(list List, closer byte) (*List, error) {
	for p.peek() != closer {
		item, err := p.value()
		if err != nil {
			return nil, err
		}
		list = append(list, item)
		if !p.take(',') && p.peek() != closer {
			return nil, errNoLiteral
		}
	}
	if closer != 0 {
		p.take(closer)
	}
	return &list, nil
}

func (p *literalParser) value() (any, error) {
	p.depth++
	if p.depth > maxLiteralDepth {
		return nil, errTooDeep
	}
	defer func() { p.depth-- }()
	switch {
	case p.take('['):
		return p.items(nil, ']')
	case p.take('{'):
		return p.braces()
	case p.take('('):
		if p.take(')') {
			return &List{}, nil
		}
		return p.tuple(')')
	case p.atString():
		return p.adjacentStrings()
	}
	for _, word := range words {
		if rest, ok := strings.CutPrefix(p.rest, word.text); ok {
			p.rest = rest
			return word.value, nil
		}
	}
	return p.sum()
}

var words = []struct {
	text  string
	value any
}{{"True", true}, {"False", false}, {"None", nil}, {"...", "..."}, {"set()", &List{}}}
