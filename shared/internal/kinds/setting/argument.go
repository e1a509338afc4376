package setting

import (
	"encoding/json"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/structured"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// TypeArgument reads a Value from the command line as JSON, if it is that. INI
// takes it as it was typed, since quotes and brackets there are plain text.
func (s *Setting) TypeArgument() error {
	text, given := s.Value.(string)
	switch {
	case !given:
	case structured.Detect(s.Path, s.Format).Name == structured.INI && text != "true" && text != "false":
	case json.Valid([]byte(text)):
		value, err := structured.DecodeJSON(text)
		if err != nil {
			return &option.Error{Option: "value", Err: err}
		}
		s.Value = value
		if value == nil {
			s.ValueJSON = text
		}
	case strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") || strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}"):
		return option.Errorf("value", `starts like JSON, but is not; write a list as '["a", "b"]', and such text as '"[a]"'`)
	}
	return s.Check()
}
