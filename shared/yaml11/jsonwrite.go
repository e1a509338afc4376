package yaml11

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// The keys under which Ansible writes tagged strings in JSON.
const (
	vaultKey  = "__ansible_vault"
	unsafeKey = "__ansible_unsafe"
)

// JSON returns the tree as compact JSON, with keys in order and numbers exact.
// Timestamps become ISO 8601 strings.
//
// Tags take the form that their consumer gives them: {"__ansible_vault": ...}
// and {"__ansible_unsafe": ...} for Ansible, {"Ref": ...} and {"Fn::Sub": ...}
// for CloudFormation. Other tags are dropped.
//
// What JSON lacks is an [*Error] without a File: infinity, NaN, and !!binary
// data that is not UTF-8.
func (n *Node) JSON(d Dialect) ([]byte, error) { return appendJSON(nil, n, d) }

func appendJSON(out []byte, n *Node, d Dialect) ([]byte, error) {
	wrapper := jsonWrapper(n, d)
	if wrapper == "" {
		return appendUntagged(out, n, d)
	}
	out = append(appendQuoted(append(out, '{'), wrapper), ':')
	if resource, attribute, ok := strings.Cut(n.Text, "."); ok && wrapper == "Fn::GetAtt" {
		out = append(appendQuoted(append(out, '['), resource), ',')
		return append(appendQuoted(out, attribute), "]}"...), nil
	}
	out, err := appendUntagged(out, n, d)
	return append(out, '}'), err
}

// jsonWrapper returns the key of the object that stands for n's tag, if any.
func jsonWrapper(n *Node, d Dialect) string {
	name, local := strings.CutPrefix(n.Tag, "!")
	switch {
	case !local || name == "" || name[0] == '!':
		return ""
	case d == Ansible && n.Tag == TagVault:
		return vaultKey
	case d == Ansible && n.Tag == TagUnsafe && n.Kind == String:
		return unsafeKey
	case d != CloudFormation:
		return ""
	case name == "Ref" || name == "Condition":
		return name
	}
	return "Fn::" + name
}

func appendUntagged(out []byte, n *Node, d Dialect) (_ []byte, err error) {
	switch n.Kind {
	case Sequence:
		out = append(out, '[')
		for i, item := range n.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out, err = appendJSON(out, item, d)
			if err != nil {
				return nil, err
			}
		}
		return append(out, ']'), nil
	case Mapping:
		out = append(out, '{')
		for i, pair := range n.Pairs {
			if i > 0 {
				out = append(out, ',')
			}
			if !utf8.ValidString(pair.Name) {
				return nil, binaryError(pair.Key)
			}
			out = append(appendQuoted(out, pair.Name), ':')
			out, err = appendJSON(out, pair.Value, d)
			if err != nil {
				return nil, err
			}
		}
		return append(out, '}'), nil
	case String, Timestamp:
		if n.Tag != "" && !utf8.ValidString(n.String()) {
			return nil, binaryError(n)
		}
		return appendQuoted(out, n.String()), nil
	}
	if !n.finite() {
		message := fmt.Sprintf("%s is the number %s, which JSON cannot hold; quote it if it is text", abbreviate(n.Text), n.String())
		return nil, &Error{Line: n.Line, Column: n.Column, Message: message}
	}
	return append(out, n.String()...), nil
}

func binaryError(n *Node) error {
	const message = "this !!binary value is not UTF-8 text, so JSON cannot hold its bytes; remove the tag to keep it as base64"
	return &Error{Line: n.Line, Column: n.Column, Message: message}
}

func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\t':
			out = append(out, `\t`...)
		case r < ' ':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}
