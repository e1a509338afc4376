package protocol

import (
	"encoding/json"
	"fmt"
	"maps"
	"unicode/utf16"
	"unicode/utf8"
)

// encode returns one line of ASCII. Ansible splits a module's output wherever
// Python sees a line break, which includes U+0085.
func encode(result Result, failure error) []byte {
	object := map[string]any{}
	maps.Copy(object, result.Values)
	object["changed"] = result.Changed
	if result.Msg != "" {
		object["msg"] = result.Msg
	}
	if len(result.Warnings) > 0 {
		object["warnings"] = result.Warnings
	}
	if len(result.Diff) > 0 {
		object["diff"] = result.Diff
	}
	if failure != nil {
		object["failed"], object["msg"] = true, failure.Error()
	}
	data, err := json.Marshal(object)
	if err != nil {
		return encode(Result{Changed: result.Changed}, fmt.Errorf("writing the result: %w", err))
	}

	line := make([]byte, 0, len(data)+1)
	for _, r := range string(data) {
		if r < utf8.RuneSelf {
			line = append(line, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			line = fmt.Appendf(line, `\u%04x`, unit)
		}
	}
	return append(line, '\n')
}
