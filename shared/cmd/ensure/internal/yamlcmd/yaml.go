// Package yamlcmd is `ensure yaml`.
package yamlcmd

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// stdinPath is the argument that stands for standard input.
const stdinPath = "-"

// New returns the command.
func New() *cobra.Command {
	return cli.Group("yaml", "Show what each tool makes of a YAML value", newExplain(), newLint(), newToJSON())
}

// dialectFlag is a --dialect flag that refuses unknown names.
type dialectFlag struct{ yaml11.Dialect }

func (f *dialectFlag) String() string { return string(f.Dialect) }
func (*dialectFlag) Type() string     { return "name" }

func (f *dialectFlag) Set(name string) (err error) {
	f.Dialect, err = yaml11.ParseDialect(name)
	return err
}

func (f *dialectFlag) addTo(cmd *cobra.Command, whenAbsent string) {
	cmd.Flags().Var(f, "dialect", "spec, ansible, kubernetes, terraform, cloudformation or 1.2 ("+whenAbsent+")")
}

// readInput reads one byte past the limit, so that the loader can refuse a
// huge file that is never held whole.
func readInput(cmd *cobra.Command, path string) ([]byte, error) {
	input := cmd.InOrStdin()
	if path != stdinPath {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input = file
	}
	return io.ReadAll(io.LimitReader(input, yaml11.MaxSize+1))
}

// label names a path in messages.
func label(path string) string {
	if path == stdinPath {
		return "<stdin>"
	}
	return path
}
