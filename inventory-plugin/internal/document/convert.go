package document

import (
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// converter turns the nodes of one document into values.
type converter struct {
	*Loader
	file    model.Origin
	lint    bool // never in JSON, where quotes leave no doubt about a type
	noLines bool
	done    map[*yaml11.Node]any // so that an alias shares its anchor's value
}

// convert returns the value of n, which stands under key.
func (c *converter) convert(n *yaml11.Node, key string) any {
	if n.Kind < yaml11.Sequence {
		if c.lint {
			c.note(n, key, yaml11.SurpriseInValue(key, n, yaml11.Ansible))
		}
		return scalar(n)
	}
	if v, ok := c.done[n]; ok {
		return v
	}
	if n.Kind == yaml11.Sequence {
		list := make(value.List, len(n.Items))
		for i, item := range n.Items {
			list[i] = c.convert(item, key)
		}
		c.done[n] = &list
		return &list
	}
	m := &value.Map{Entries: make([]value.Entry, len(n.Pairs))}
	for i, pair := range n.Pairs {
		if c.lint {
			c.note(pair.Key, "", yaml11.SurpriseInKey(pair.Key, yaml11.Ansible))
		}
		name := scalar(pair.Key)
		if text, ok := name.(value.Unsafe); ok {
			name = string(text)
		}
		m.Entries[i] = value.Entry{Key: name, Value: c.convert(pair.Value, pair.Name), Line: pair.Key.Line}
		if c.noLines {
			m.Entries[i].Line = 0
		}
	}
	c.done[n] = m
	return m
}

func (c *converter) note(n *yaml11.Node, key string, surprise *yaml11.Surprise) {
	if surprise == nil {
		return
	}
	message := surprise.Message
	if c.file.Encrypted || model.IsSecretName(key) {
		message = "the value is " + value.TypeName(scalar(n)) + "; quote it if it is text"
	}
	if key != "" {
		message = key + ": " + message
	}
	c.Notes.Surprises = append(c.Notes.Surprises, c.file.At(n.Line).Finding(model.SurprisingValue, "%s", message))
}

func scalar(n *yaml11.Node) any {
	switch {
	case n.Kind == yaml11.Int:
		return value.Int(n.String())
	case n.Kind == yaml11.Timestamp:
		at, _ := n.Scalar.Value().(time.Time)
		_, clock, hasClock := strings.Cut(n.String(), "T")
		return &value.Time{At: at, DateOnly: !hasClock, Zoned: strings.ContainsAny(clock, "+-")}
	case n.Kind != yaml11.String:
		return n.Scalar.Value()
	case n.Tag == yaml11.TagVault:
		return value.Vault(n.Text)
	case n.Tag == yaml11.TagUnsafe:
		return value.Unsafe(n.Text)
	}
	return strings.ToValidUTF8(n.String(), "?")
}
