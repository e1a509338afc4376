package wire

import (
	"encoding/json"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// A Spec crosses field by field and unchecked, so that the engine reports its
// faults just as it does locally.
type Spec struct{ Spec kind.Spec }

// EncodeMsgpack writes the kind, the fields, and the options that may have any type.
func (s Spec) EncodeMsgpack(e *msgpack.Encoder) error {
	custom, ok := s.Spec.(*kind.Custom)
	if !ok {
		typed := Options{}
		for _, o := range s.Spec.Options() {
			if field, ok := o.Field.(*any); ok {
				typed[o.Name] = *field
			}
		}
		return e.Encode([]any{s.Spec.Kind(), s.Spec, typed})
	}
	bare := *custom
	bare.Values = nil
	return e.Encode([]any{"", &bare, Options(custom.Values)})
}

// DecodeMsgpack reads what EncodeMsgpack wrote.
func (s *Spec) DecodeMsgpack(d *msgpack.Decoder) error {
	if _, err := d.DecodeArrayLen(); err != nil {
		return err
	}
	name, err := d.DecodeString()
	if err != nil {
		return err
	}
	s.Spec = kind.New(name)
	var options Options
	err = d.DecodeMulti(s.Spec, &options)
	if custom, ok := s.Spec.(*kind.Custom); ok {
		custom.Values = options
	}
	for _, o := range s.Spec.Options() {
		if field, ok := o.Field.(*any); ok {
			*field = options[o.Name]
		}
	}
	return err
}

// Options are a plugin's own, or others of any type. Their numbers arrive as json.Number, with every digit.
type Options map[string]any

// EncodeMsgpack writes numbers as byte strings, which options never hold otherwise.
func (o Options) EncodeMsgpack(e *msgpack.Encoder) error {
	return e.Encode(mapLeaves(map[string]any(o), func(leaf any) any {
		switch leaf.(type) {
		case json.Number, int, int64, uint64:
			return fmt.Append(nil, leaf)
		}
		return leaf
	}))
}

// DecodeMsgpack reads what EncodeMsgpack wrote.
func (o *Options) DecodeMsgpack(d *msgpack.Decoder) error {
	values, err := d.DecodeMap()
	*o, _ = mapLeaves(values, func(leaf any) any {
		if digits, ok := leaf.([]byte); ok {
			return json.Number(digits)
		}
		return leaf
	}).(map[string]any)
	return err
}

func mapLeaves(value any, change func(any) any) any {
	switch value := value.(type) {
	case map[string]any:
		changed := make(map[string]any, len(value))
		for key, item := range value {
			changed[key] = mapLeaves(item, change)
		}
		return changed
	case []any:
		changed := make([]any, len(value))
		for i, item := range value {
			changed[i] = mapLeaves(item, change)
		}
		return changed
	}
	return change(value)
}
