package hostcmd

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// alwaysText are the options whose value can sensibly be the word null or a tilde.
var alwaysText = []string{"path", "dest", "content", "block", "line", "key", "target"}

// optionValues returns the entries of a resource, ready for kind.Decode.
func (f *applyFile) optionValues(resource *yaml11.Node) (map[string]any, error) {
	if err := f.checkTag(resource); err != nil {
		return nil, err
	}
	var options option.Set
	if name := resource.Get("kind"); name != nil {
		options = kind.New(name.Text).Options()
	}
	values := map[string]any{}
	for _, pair := range resource.Pairs {
		o, _ := options.Find(pair.Key.Text)
		value, err := f.optionValue(pair, o)
		if err != nil {
			return nil, err
		}
		values[pair.Key.Text] = value
	}
	return values, nil
}

// optionValue reads one entry. o is the zero Option for an unknown key.
func (f *applyFile) optionValue(pair yaml11.Pair, o option.Option) (any, error) {
	node := pair.Value
	switch {
	case isMissing(node) && o.Name == "": // in {line: a,b} the key may be the rest of a secret
		return nil, f.errorAt(pair.Key, "an unknown key has no value; quote text that holds a comma")
	case isMissing(node):
		return nil, f.errorAt(pair.Key, "%w", option.Errorf(o.Name, "has no value; give it one, or quote text that holds a comma"))
	}
	switch o.Field.(type) {
	case *any:
		return f.convert(node, f.typedScalar)
	case *kind.Perm:
		if err := checkBareMode(node); err != nil {
			return nil, f.errorAt(node, "%w", &option.Error{Option: o.Name, Err: err})
		}
	}
	if node.Kind == yaml11.Null && node.Tag == "" && !f.json && slices.Contains(alwaysText, pair.Key.Text) {
		return node.Text, nil
	}
	return f.convert(node, f.writtenScalar)
}

func isMissing(node *yaml11.Node) bool { return node.Kind == yaml11.Null && node.Text == "" }

func (f *applyFile) checkTag(node *yaml11.Node) error {
	if node.Tag != "" && node.Tag != "!!str" {
		return f.errorAt(node, "a tag means nothing in an apply file; quote text that starts with !")
	}
	return nil
}

// convert returns the tree as Go values, with each scalar as scalar reads it.
func (f *applyFile) convert(node *yaml11.Node, scalar func(*yaml11.Node) (any, error)) (any, error) {
	if err := f.checkTag(node); err != nil {
		return nil, err
	}
	switch node.Kind {
	case yaml11.Sequence:
		items := make([]any, len(node.Items))
		for i, item := range node.Items {
			value, err := f.convert(item, scalar)
			if err != nil {
				return nil, err
			}
			items[i] = value
		}
		return items, nil
	case yaml11.Mapping:
		entries := map[string]any{}
		for _, pair := range node.Pairs {
			value, err := f.convert(pair.Value, scalar)
			if err != nil {
				return nil, err
			}
			entries[pair.Key.Text] = value
		}
		return entries, nil
	}
	if isMissing(node) {
		return nil, f.errorAt(node, "an entry has no value; give it one, such as null, or quote text that holds a comma")
	}
	return scalar(node)
}

// writtenScalar gives a scalar as its source text.
func (f *applyFile) writtenScalar(node *yaml11.Node) (any, error) {
	if node.Kind == yaml11.Null {
		return nil, nil
	}
	return node.Text, nil
}

// paddedNumber matches 0644 and +49, which are as often text as numbers.
var paddedNumber = regexp.MustCompile(`^(\+|-?0[0-9])`)

// typedScalar gives a scalar as encoding/json would. A number keeps its digits.
func (f *applyFile) typedScalar(node *yaml11.Node) (any, error) {
	switch {
	case node.Kind != yaml11.Int && node.Kind != yaml11.Float:
		return node.Value(), nil
	case json.Valid([]byte(node.Text)):
		return json.Number(node.Text), nil
	case json.Valid([]byte(node.String())) && !paddedNumber.MatchString(node.Text):
		return json.Number(node.String()), nil
	}
	return nil, f.errorAt(node, "this value could be text or a number; quote it, or write the number in plain decimal digits")
}

// checkBareMode refuses a number that may be a mode converted to base 10, as
// 0640 is when a tool reads YAML and writes it out again.
func checkBareMode(node *yaml11.Node) error {
	if node.Kind != yaml11.Int || node.Text[0] == '0' {
		return nil
	}
	converted, err := strconv.ParseUint(node.Text, 10, 12)
	if err != nil {
		return nil // only its digits can be a mode
	}
	written, err := strconv.ParseUint(node.Text, 8, 12)
	switch {
	case err != nil:
		return fmt.Errorf(`%s is not octal; if it is the mode "%04o" in base 10, write that, in quotes`, node.Text, converted)
	case written == 0o400, written == 0o500: // far more common than 0620 and 0764
		return nil
	case ownerHasMost(written) && (!ownerHasMost(converted) || converted&0o400 == 0):
		return nil
	}
	return fmt.Errorf(`the number %s could mean "%04o" or, read in base 10, "%04o"; quote the mode that you mean`, node.Text, written, converted)
}

// ownerHasMost reports whether nobody has a permission that the owner lacks.
func ownerHasMost(mode uint64) bool { return (mode>>3|mode)&^(mode>>6)&0o7 == 0 }
