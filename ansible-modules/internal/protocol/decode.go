package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

const maxInput = 256 << 20

// readInput leaves stdin alone when there is a file: over SSH it is a terminal
// that never ends.
func readInput(args []string, stdin io.Reader) (data []byte, err error) {
	switch {
	case len(args) == 0:
		data, err = input.Read(stdin, "standard input", maxInput)
	case isInSession(args): // the launcher's orders come first
		data, err = input.Read(stdin, "standard input", maxInput)
		data = data[bytes.LastIndexByte(data, '\n')+1:]
	default:
		data, err = input.ReadFile(args[0], maxInput)
	}
	switch {
	case errors.Is(err, input.ErrTooLarge):
		return nil, fmt.Errorf("reading the arguments: %w; give large content as a source", err)
	case err != nil:
		return nil, fmt.Errorf("reading the arguments: %w", err)
	}
	return input.Text(data), nil
}

func decode(data []byte) (request Request, d delivery, err error) {
	members, err := split(data)
	if err != nil {
		return request, d, err
	}
	if raw, ok := members[deliveryKey]; ok {
		if err := json.Unmarshal(raw, &d); err != nil {
			return request, d, fmt.Errorf("reading %s: %w", deliveryKey, err)
		}
		d.byPlugin = true
		delete(members, deliveryKey)
	}
	request = Request{Args: map[string]any{}, Upload: d.Upload}
	for name, raw := range members {
		request.Args[name], err = decodeValue(raw)
		if err != nil {
			return request, d, &option.Error{Option: name, Err: err}
		}
	}
	own := option.Set{
		{Name: "kind", Field: &request.Kind},
		{Name: "_ansible_check_mode", Field: &request.Check},
		{Name: "_ansible_diff", Field: &request.Diff},
		{Name: "_ansible_no_log", Field: &d.noLog},
	}
	err = own.Decode(own.Take(request.Args))
	request.NoLog = d.noLog && d.byPlugin
	// Ansible's internal keys change from release to release.
	maps.DeleteFunc(request.Args, func(name string, _ any) bool { return strings.HasPrefix(name, "_ansible_") })
	return request, d, err
}

// split returns the object's members. Its errors quote nothing, since the text
// may hold a secret.
func split(data []byte) (map[string]json.RawMessage, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("the arguments are empty; expected one JSON object")
	}
	var members map[string]json.RawMessage
	err := json.Unmarshal(data, &members)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		return nil, fmt.Errorf("the arguments are not JSON: line %d, at byte %d; %s", line, syntax.Offset, syntaxAdvice(data, syntax))
	}
	if err != nil || members == nil {
		return nil, errors.New(`expected one JSON object, such as {"kind": "dir", "path": "/srv/app"}`)
	}
	return members, nil
}

// syntaxAdvice names the usual causes of a syntax error.
func syntaxAdvice(data []byte, syntax *json.SyntaxError) string {
	before, at := bytes.TrimSpace(data[:syntax.Offset-1]), data[syntax.Offset-1]
	switch {
	case strings.HasPrefix(syntax.Error(), "unexpected end"):
		return "they end too soon"
	case (at == '}' || at == ']') && bytes.HasSuffix(before, []byte(",")):
		return "remove the comma before the closing bracket"
	case at == '/' || at == '#':
		return "JSON has no comments, and its text needs double quotes"
	case at == '\'':
		return "JSON's text needs double quotes"
	}
	return "expected one object"
}

func decodeValue(raw json.RawMessage) (value any, err error) {
	if !isUnicode(raw) {
		return nil, errors.New("holds bytes that are not UTF-8; give binary content as content_base64 or source")
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// isUnicode reports whether valid JSON decodes without loss. Python writes a
// stray byte as half a surrogate pair, which encoding/json would turn into U+FFFD.
func isUnicode(raw []byte) bool {
	escaped := func(text []byte) rune {
		if !bytes.HasPrefix(text, []byte(`\u`)) {
			return 0
		}
		code, _ := strconv.ParseUint(string(text[2:6]), 16, 16)
		return rune(code)
	}
	for rest := raw; ; {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 {
			return utf8.Valid(raw)
		}
		rest = rest[at:]
		if first := escaped(rest); utf16.IsSurrogate(first) {
			rest = rest[6:]
			if utf16.DecodeRune(first, escaped(rest)) == unicode.ReplacementChar {
				return false
			}
		}
		rest = rest[2:]
	}
}
