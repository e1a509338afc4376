package route

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
)

// A payload is what Ansible's Python wrapper says about the module inside it.
// Its form is private to ansible-core, so anything unexpected is an error, and
// the wrapper is then simply run.
type payload struct {
	// module is such as ansible.builtin.file. A user's own module of that name is ansible.legacy.file.
	module  string
	version string
	args    json.RawMessage
	// unusual says what the wrapper does beside running the module, if anything.
	unusual string
}

var errUnknownPayload = errors.New("the payload is of an unknown form")

func readPayload(script []byte) (payload, error) {
	var p payload
	var parameters string
	for line := range bytes.Lines(script) {
		name, value := assignment(line)
		switch name {
		case "module_fqn", "runpy.run_module(mod_name":
			p.module = quoted(value)
		case "params", "ANSIBALLZ_PARAMS":
			parameters += quoted(value)
		case "rlimit_nofile", "extensions", "profile":
			if !isDefault[string(value)] {
				p.unusual = "the payload sets " + name
			}
		case "existing_soft, existing_hard": // an older core has this only when it sets the limit
			if !bytes.Contains(script, []byte("\nrlimit_nofile=")) {
				p.unusual = "the payload sets rlimit_nofile"
			}
		}
	}
	var outer map[string]json.RawMessage
	_ = json.Unmarshal([]byte(parameters), &outer)
	if len(outer) != 1 || p.module == "" {
		return p, errUnknownPayload
	}
	if name, ok := strings.CutPrefix(p.module, "ansible.modules."); ok {
		p.module = "ansible.builtin." + name
	}
	p.module = strings.Replace(p.module, "ansible.legacy.ansible.legacy.", "ansible.legacy.", 1)
	return p.withArguments(outer["ANSIBLE_MODULE_ARGS"])
}

// A standIn is what the collection's plugin_utils/payload.py sends in place of a payload.
type standIn []byte

// field returns the text of a comment. "decline" is what to print to be sent the payload.
func (s standIn) field(name string) string {
	_, rest, _ := bytes.Cut(s, []byte("\n# ensure-"+name+" "))
	text, _, _ := bytes.Cut(rest, []byte("\n"))
	return string(text)
}

func (s standIn) payload() (payload, error) {
	return payload{module: "ansible.builtin." + s.field("module")}.withArguments([]byte(s.field("task")))
}

func (p payload) withArguments(args json.RawMessage) (payload, error) {
	var keys struct {
		Version string `json:"_ansible_version"`
	}
	if json.Unmarshal(args, &keys) != nil || keys.Version == "" {
		return p, errUnknownPayload
	}
	p.args, p.version = args, keys.Version
	return p, nil
}

// isDefault also holds the values with which the wrapper passes its settings on.
var isDefault = map[string]bool{"0,": true, "{},": true, "'legacy',": true, "profile,": true, "extensions,": true}

func assignment(line []byte) (name string, value []byte) {
	before, after, _ := bytes.Cut(line, []byte("="))
	return string(bytes.TrimSpace(before)), bytes.TrimSpace(after)
}

// quoted reads the Python string that value starts with. It returns "" if there
// is none, or if it has an escape that the repr of ASCII JSON never has.
func quoted(value []byte) string {
	if len(value) == 0 || value[0] != '\'' {
		return ""
	}
	var text strings.Builder
	for i := 1; i < len(value); i++ {
		switch {
		case value[i] == '\'':
			return text.String()
		case value[i] != '\\':
		case i+1 < len(value) && (value[i+1] == '\\' || value[i+1] == '\''):
			i++
		default:
			return ""
		}
		text.WriteByte(value[i])
	}
	return ""
}
