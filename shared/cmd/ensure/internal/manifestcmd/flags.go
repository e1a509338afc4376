package manifestcmd

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// command gives cmd the flags of every subcommand and the named ones, and makes it run r.
func (r *request) command(cmd *cobra.Command, more ...string) *cobra.Command {
	cmd.Flags().StringArrayVarP(&r.paths, "filename", "f", nil, "a file, a folder of .yaml, .yml and .json files, or - for stdin; further paths may follow")
	options := slices.Concat(r.Options(), r.connection.Options())
	for _, name := range append([]string{"name", "namespace", "timeout", "kubeconfig", "context"}, more...) {
		o, _ := options.Find(name)
		addFlag(cmd, o)
	}
	_ = cmd.MarkFlagRequired("name") // It has just been added.
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = r.run
	return cmd
}

func addFlag(cmd *cobra.Command, o option.Option) {
	// pflag would take the first text in backticks for the name of the flag's value.
	flags, name, usage := cmd.Flags(), strings.ReplaceAll(o.Name, "_", "-"), strings.ReplaceAll(o.Doc, "`", "")
	switch field := o.Field.(type) {
	case *string:
		flags.StringVarP(field, name, map[string]string{"namespace": "n"}[name], "", usage)
	case *bool:
		flags.BoolVar(field, name, false, usage)
	case **bool:
		*field = flags.Bool(name, true, usage)
	case *time.Duration:
		flags.DurationVar(field, name, 0, usage)
	case *[]string:
		flags.StringArrayVar(field, name, nil, usage)
	}
}
