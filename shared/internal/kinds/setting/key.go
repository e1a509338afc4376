package setting

import (
	"encoding/json"
	"errors"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/structured"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Key names a value by a list of Names, or else by one Dotted text.
type Key struct {
	Names  []string
	Dotted string
}

// DecodeOption takes a list or a text.
func (k *Key) DecodeOption(value any) (err error) {
	switch value := value.(type) {
	case Key:
		*k = value
	case []string, []any:
		*k = Key{}
		if (option.Set{{Name: "key", Field: &k.Names}}).Decode(map[string]any{"key": value}) != nil {
			return errors.New("expected a list of texts; quote each name")
		}
	default:
		*k = Key{}
		k.Dotted, err = option.Text(value)
	}
	return err
}

// MarshalJSON writes what DecodeOption takes.
func (k Key) MarshalJSON() ([]byte, error) {
	if k.Names != nil {
		return json.Marshal(k.Names)
	}
	return json.Marshal(k.Dotted)
}

func (k Key) names(format structured.Format) (names structured.Key, err error) {
	names = k.Names
	if names == nil && k.Dotted != "" {
		names, err = format.ParseKey(k.Dotted)
		if err != nil {
			return nil, err
		}
	}
	return names, format.CheckKey(names)
}

// parents returns the keys of the claims that would hold this one's value.
func parents(claim state.Claim) (keys []string) {
	key, _ := structured.SplitKey(claim.Key)
	for depth := 1; depth < len(key); depth++ {
		keys = append(keys, key[:depth].String())
	}
	return keys
}
