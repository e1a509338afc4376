package plugin_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/plugin"
)

// shebang edits the line that names a script's interpreter.
type shebang struct{}

func (shebang) Locate(options map[string]any, removing bool) (kind.Setting, error) {
	interpreter, _ := options["interpreter"].(string)
	if interpreter == "" && !removing {
		return kind.Setting{}, errors.New("interpreter is required")
	}
	return kind.Setting{Key: "shebang", Value: interpreter}, nil
}

func (shebang) Get(content []byte, _ kind.Address) (value string, found bool, err error) {
	first, _, _ := bytes.Cut(content, []byte("\n"))
	interpreter, found := bytes.CutPrefix(first, []byte("#!"))
	if !found {
		return "", false, nil
	}
	return string(interpreter), true, nil
}

func (s shebang) Set(content []byte, at kind.Address, value string) ([]byte, error) {
	rest, err := s.Remove(content, at)
	return append([]byte("#!"+value+"\n"), rest...), err
}

func (shebang) Remove(content []byte, _ kind.Address) ([]byte, error) {
	for bytes.HasPrefix(content, []byte("#!")) {
		_, content, _ = bytes.Cut(content, []byte("\n"))
	}
	return content, nil
}

// This is the main function of a program named ensure-kind-shebang. Serve ends
// the program, so tests only compile it.
func ExampleServe() {
	plugin.Serve(shebang{})
}

// A Set goes in engine.Config.Plugins. It starts a plugin when its kind is first
// asked for, and says so if it has none.
func ExampleSet_Editor() {
	plugins := plugin.NewSet("/no-such-app/plugins")
	defer plugins.Close()

	_, err := plugins.Editor(context.Background(), "shebang")
	fmt.Println(err)
	// Output: there is no ensure-kind-shebang in /no-such-app/plugins
}
