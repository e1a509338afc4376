package hostcmd

import (
	"encoding/json"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// isTyped reports whether an option takes a value of any type.
func isTyped(d kind.Definition, name string) bool {
	o, _ := kind.New(d.Name).Options().Find(name)
	_, typed := o.Field.(*any)
	return typed
}

// argumentValue reads the argument of a typed option as JSON, if it is that.
// Any other argument is text.
func argumentValue(d kind.Definition, name, arg string) (value any, err error) {
	switch {
	case !isTyped(d, name):
	case json.Valid([]byte(arg)):
		decoder := json.NewDecoder(strings.NewReader(arg))
		decoder.UseNumber()
		err = decoder.Decode(&value)
		return value, err
	case strings.HasPrefix(arg, "[") && strings.HasSuffix(arg, "]") || strings.HasPrefix(arg, "{") && strings.HasSuffix(arg, "}"):
		return nil, option.Errorf(name, `starts like JSON, but is not; write a list as '["a", "b"]', and such text as '"[a]"'`)
	}
	return arg, nil
}
