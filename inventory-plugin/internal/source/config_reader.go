package source

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// configReader decodes nodes and keeps the first error, so that its callers need not check each step.
type configReader struct {
	file model.Origin
	// option is the key whose value is being read, if any.
	option string
	err    error
}

// fields holds a decoder for each key that a mapping may have.
type fields map[string]func(*yaml11.Node)

func (r *configReader) fail(n *yaml11.Node, format string, args ...any) {
	if r.err != nil {
		return
	}
	if r.option != "" {
		format = r.option + ": " + format
	}
	r.err = r.file.At(n.Line).Errorf(format, args...)
}

func (r *configReader) pairs(n *yaml11.Node) []yaml11.Pair {
	if n.Kind != yaml11.Mapping && n.Kind != yaml11.Null {
		r.fail(n, "expected a mapping, but found a %s", n.Kind)
	}
	return n.Pairs
}

func (r *configReader) mapping(n *yaml11.Node, known fields) {
	defer func(outer string) { r.option = outer }(r.option)
	for _, pair := range r.pairs(n) {
		if decode := known[pair.Name]; decode != nil {
			r.option = pair.Name
			decode(pair.Value)
			continue
		}
		r.option = ""
		names := slices.Sorted(maps.Keys(known))
		r.fail(pair.Key, "unknown option %s%s; expected %s", pair.Name, model.Hint(pair.Name, names), strings.Join(names, ", "))
	}
}

// items takes a single value for a list of one.
func items(n *yaml11.Node) []*yaml11.Node {
	switch n.Kind {
	case yaml11.Sequence, yaml11.Null:
		return n.Items
	default:
		return []*yaml11.Node{n}
	}
}

// scalar returns the text as written, so that a workspace 010 keeps its zero.
func (r *configReader) scalar(n *yaml11.Node) string {
	if n.Kind >= yaml11.Sequence {
		r.fail(n, "expected text, but found a %s", n.Kind)
	}
	return n.Text
}

func (r *configReader) text(n *yaml11.Node) string {
	text := r.scalar(n)
	if text == "" {
		r.fail(n, "expected text, but found nothing")
	}
	if value.IsTemplate(text) {
		r.fail(n, "the config runs no Jinja; expected plain text, such as the attribute path tags.Name")
	}
	return text
}

func (r *configReader) texts(n *yaml11.Node) []string {
	var texts []string
	for _, item := range items(n) {
		texts = append(texts, r.text(item))
	}
	return texts
}

func (r *configReader) boolean(n *yaml11.Node) bool {
	switch strings.ToLower(n.Text) {
	case "true", "yes":
		return true
	case "false", "no":
	default:
		r.fail(n, "expected true or false")
	}
	return false
}

func (r *configReader) duration(n *yaml11.Node) time.Duration {
	duration, err := time.ParseDuration(r.text(n))
	if err != nil || duration <= 0 {
		r.fail(n, "expected a duration such as 30s")
	}
	return duration
}
