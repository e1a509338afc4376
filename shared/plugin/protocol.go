// Package plugin runs resource kinds that live in other programs.
//
// A plugin is a program named ensure-kind-NAME whose main function calls
// [Serve]. A front gives the engine a [Set], which finds and runs them.
package plugin

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/rpc"
	"strconv"
	"strings"
	"unicode/utf8"

	goplugin "github.com/hashicorp/go-plugin"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// protocolVersion changes only when an old plugin could no longer be used.
// New fields in request and reply do not need that.
const protocolVersion = 1

var handshake = goplugin.HandshakeConfig{
	ProtocolVersion:  protocolVersion,
	MagicCookieKey:   "ENSURE_PLUGIN_COOKIE",
	MagicCookieValue: "kind",
}

const serviceName = "editor"

// A request holds the arguments of any method of kind.Editor. It is an alias
// because net/rpc takes no unexported named type.
type request = struct {
	// Options is a JSON object.
	Options  []byte
	Removing bool
	Content  []byte
	Address  kind.Address
	Value    string
}

// A reply holds the results of any method of kind.Editor.
type reply = struct {
	Key     string
	Address kind.Address
	Value   string
	Found   bool
	Content []byte
}

// binding tells go-plugin what stands at each end of a connection.
type binding struct{ editor kind.Editor }

func (b binding) Server(*goplugin.MuxBroker) (any, error) { return service(b), nil }

func (binding) Client(_ *goplugin.MuxBroker, client *rpc.Client) (any, error) { return client, nil }

func encodeOptions(options map[string]any) ([]byte, error) {
	exact, err := exactJSON(options)
	if err != nil {
		return nil, err
	}
	return json.Marshal(exact)
}

// exactJSON guards against what encoding/json changes silently: it writes 1.0
// as 1, and replaces bytes that are not UTF-8.
func exactJSON(value any) (_ any, err error) {
	switch value := value.(type) {
	case string:
		if !utf8.ValidString(value) {
			return nil, errors.New("expected UTF-8 text")
		}
	case float64:
		text := strconv.FormatFloat(value, 'f', -1, 64)
		if !strings.Contains(text, ".") {
			text += ".0"
		}
		return json.Number(text), nil
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i], err = exactJSON(item)
			if err != nil {
				return nil, fmt.Errorf("item %d: %w", i+1, err)
			}
		}
		return items, nil
	case map[string]any:
		fields := make(map[string]any, len(value))
		for name, field := range value {
			fields[name], err = exactJSON(field)
			if err != nil {
				return nil, fmt.Errorf("option %q: %w", name, err)
			}
		}
		return fields, nil
	}
	return value, nil
}
