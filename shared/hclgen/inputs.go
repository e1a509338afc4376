package hclgen

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

// writeInputs returns a paragraph for each input, required ones first.
func writeInputs(m *Module, opts InputOptions, depth int) ([]string, error) {
	switch {
	case opts.NoDefaults && opts.CommentDefaults:
		return nil, errors.New("optional inputs can be left out or commented out, not both")
	case m == nil:
		return writeBareValues(opts.Values, depth)
	case opts.Values != nil:
		// A variables file may be one of several, so it need not be complete.
		if err := m.checkValues(opts.Values, depth > 0); err != nil {
			return nil, err
		}
	}
	var required, optional []string
	for i := range m.Variables {
		v := &m.Variables[i]
		code, err := v.assignment(opts, depth)
		switch {
		case err != nil:
			return nil, err
		case code == "":
		case v.Required:
			required = append(required, v.comment(opts.ShortComments, depth)+code)
		default:
			optional = append(optional, v.comment(opts.ShortComments, depth)+code)
		}
	}
	return append(required, optional...), nil
}

// assignment returns the lines that set the input, or none if it is left out.
func (v *Variable) assignment(opts InputOptions, depth int) (string, error) {
	if opts.Values != nil {
		if value, ok := opts.Values[v.Name]; ok {
			return assignValue(v.Name, value, depth)
		}
		return "", nil
	}
	switch {
	case v.Required:
		code, err := assignValue(v.Name, v.placeholder(), depth)
		if !strings.HasSuffix(code, emit.Quote(todo)+"\n") {
			code = strings.TrimSuffix(code, "\n") + " // " + todo + "\n"
		}
		return code, err
	case opts.NoDefaults:
		return "", nil
	case v.Default == "":
		return emit.Comment(v.Name+" = (its default is sensitive)", depth), nil
	}
	code := emit.Indent(depth) + v.Name + " = " + v.Default + "\n"
	if strings.Contains(v.Default, "\n") {
		code = emit.Format(code, depth)
	}
	// Setting a deprecated input draws a warning, even when the value is its default.
	if opts.CommentDefaults || v.Deprecated != "" {
		return emit.CommentOut(code, depth), nil
	}
	return code, nil
}

func assignValue(name string, value any, depth int) (string, error) {
	text, err := emit.Value(value, depth)
	if err != nil {
		return "", fmt.Errorf("input %q: %w", name, err)
	}
	return emit.Format(name+" = "+text+"\n", depth), nil
}

func (v *Variable) comment(short bool, depth int) string {
	description, constraint := strings.TrimSpace(v.Description), v.Type
	if short {
		description, _, _ = strings.Cut(description, "\n")
		constraint = v.ShortType()
	}
	text := emit.Comment(description, depth) + emit.Comment("type: "+constraint, depth)
	if !short {
		for _, rule := range v.rules() {
			text += emit.Comment("rule: "+rule, depth)
		}
	}
	if v.Deprecated != "" {
		text += emit.Comment("deprecated: "+v.Deprecated, depth)
	}
	var traits []string
	if v.Required {
		traits = append(traits, "required")
	}
	if v.Sensitive {
		traits = append(traits, "sensitive")
	}
	if v.Ephemeral {
		traits = append(traits, "ephemeral")
	}
	return text + emit.Comment(strings.Join(traits, ", "), depth)
}

// ShortType returns the type on one line, such as "list(object({...}))".
func (v *Variable) ShortType() string {
	first, _, several := strings.Cut(v.Type, "\n")
	if !several {
		return v.Type
	}
	if end := strings.IndexAny(first, "#/"); end >= 0 {
		first = first[:end]
	}
	first = strings.TrimSpace(first)
	var closers []byte
	for _, c := range []byte(first) {
		if i := strings.IndexByte("([{", c); i >= 0 {
			closers = append([]byte{")]}"[i]}, closers...)
		} else if len(closers) > 0 && c == closers[0] {
			closers = closers[1:]
		}
	}
	return first + "..." + string(closers)
}
