package hclcmd

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/revise"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

// heapBallast is allocated and never touched. Parsing makes much garbage on a
// small heap, and collecting it would take a third of the time; a higher GOGC
// would multiply the memory that a huge module needs.
const heapBallast = 16 << 20

type moduleFlags struct {
	hclgen.CallOptions
	dialect         hclgen.Dialect
	minimum, tfvars bool
	update          string
	writer          revise.Writer
}

func newModule() *cobra.Command {
	var f moduleFlags
	cmd := &cobra.Command{
		Use:     "module SOURCE",
		Aliases: []string{"template"},
		Short:   "Write a module's call, or bring a call up to date",
		Long: `Print a module block for the module in the folder SOURCE, and an output for each
of its outputs. Required inputs come first, each with a placeholder marked TODO.

With --update, add new required inputs and new outputs to the calls in FILE and
report what the module no longer has. Nothing that FILE holds is changed or
removed. Without SOURCE, every call in FILE is compared with its own source.`,
		Example: `  ensure hcl module ./modules/instances > instances.tf
  ensure hcl module .terraform/modules/vpc --source acme/vpc/aws --module-version '~> 5.0' --minimum
  ensure hcl module . --tfvars --comment-defaults > terraform.tfvars
  ensure hcl module --update instances.tf --check`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.Name, "name", "n", "", "the block's label and the outputs' prefix (default: the module's name)")
	flags.BoolVar(&f.NoDefaults, "no-defaults", false, "write required inputs only")
	flags.BoolVar(&f.NoOutputs, "no-outputs", false, "write no outputs")
	flags.BoolVar(&f.minimum, "minimum", false, "both --no-defaults and --no-outputs")
	flags.BoolVar(&f.CommentDefaults, "comment-defaults", false, "comment optional inputs out, so that they follow the module's defaults")
	flags.BoolVar(&f.ShortComments, "short-comments", false, "cut descriptions and types to one line each")
	flags.StringVar(&f.Source, "source", "", "the source `address` to write in the call (default: SOURCE)")
	flags.StringVar(&f.Version, "module-version", "", "the version `constraint` to write, for a registry address")
	flags.StringVar(&f.ForEach, "for-each", "", "call the module for each element of this HCL `expression`; outputs become maps")
	flags.BoolVar(&f.ProviderBlocks, "provider-blocks", false, "also declare the provider aliases that the module needs")
	flags.BoolVar(&f.SensitiveOutputs, "sensitive-outputs", false, "mark every output sensitive")
	flags.BoolVar(&f.Child, "child", false, "the caller is a child module, so pass ephemeral outputs on too")
	flags.BoolVar(&f.tfvars, "tfvars", false, "print a .tfvars file instead of a call")
	flags.StringVar(&f.update, "update", "", "bring the calls in `FILE` up to date")
	flags.BoolVar(&f.writer.Check, "check", false, "with --update, write nothing and exit 3 if a call is stale")
	flags.BoolVar(&f.writer.Diff, "diff", false, "with --update, show the change")
	dialectFlag(cmd, &f.dialect)
	f.writer.AddFlags(cmd)
	return cmd
}

func (f *moduleFlags) run(cmd *cobra.Command, args []string) error {
	if err := errors.Join(
		refuseWith(cmd, "comment-defaults", "no-defaults", "minimum"),
		refuseWith(cmd, "tfvars", "name", "source", "module-version", "for-each", "provider-blocks", "sensitive-outputs", "child"),
		refuseWith(cmd, "update", "tfvars", "comment-defaults", "source", "module-version", "for-each", "provider-blocks"),
	); err != nil {
		return err
	}
	f.NoDefaults = f.NoDefaults || f.minimum
	f.NoOutputs = f.NoOutputs || f.minimum
	switch {
	case cmd.Flags().Changed("update"):
		return f.runUpdate(cmd, args)
	case f.writer.Check || f.writer.Diff || len(f.writer.Values()) > 0:
		return errors.New("--check, --diff and the flags for locking need --update FILE")
	case len(args) == 0:
		return errors.New("expected SOURCE, the folder of a module")
	}
	defer runtime.KeepAlive(make([]byte, heapBallast))
	m, err := hclgen.ReadModule(args[0], f.dialect)
	if err != nil {
		return err
	}
	cli.Warn(cmd, m.Warnings...)
	var code string
	if f.tfvars {
		code, err = hclgen.TFVars(m, f.InputOptions)
	} else {
		code, err = hclgen.Call(m, f.CallOptions)
	}
	if err != nil {
		return err
	}
	return printCode(cmd, code)
}

// refuseWith refuses the other flags, which would have no effect beside flag.
func refuseWith(cmd *cobra.Command, flag string, others ...string) error {
	for _, other := range others {
		if cmd.Flags().Changed(flag) && cmd.Flags().Changed(other) {
			return fmt.Errorf("--%s cannot be used with --%s", other, flag)
		}
	}
	return nil
}
