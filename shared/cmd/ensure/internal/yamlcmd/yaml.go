// Package yamlcmd is `ensure yaml`.
package yamlcmd

import (
	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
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

func readInput(cmd *cobra.Command, path string) ([]byte, error) {
	if path == stdinPath {
		return input.Read(cmd.InOrStdin(), label(path), yaml11.MaxSize)
	}
	return input.ReadFile(path, yaml11.MaxSize)
}

// label names a path in messages.
func label(path string) string {
	if path == stdinPath {
		return "<stdin>"
	}
	return path
}
