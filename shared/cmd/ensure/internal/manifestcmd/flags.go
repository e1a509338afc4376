package manifestcmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// command gives cmd the flags of every subcommand and the named ones, and makes it run r.
func (r *request) command(cmd *cobra.Command, more ...string) *cobra.Command {
	cmd.Flags().StringArrayVarP(&r.paths, "filename", "f", nil, "a file, a folder of .yaml, .yml and .json files, or - for stdin; further paths may follow")
	namespace, _ := r.Options().Find("namespace")
	cmd.Flags().StringVarP(&r.Set.Namespace, namespace.Name, "n", "", strings.ReplaceAll(namespace.Doc, "`", ""))

	offered := append([]string{"name", "timeout", "kubeconfig", "context"}, more...)
	flags := cli.AddOptions(cmd, slices.DeleteFunc(slices.Concat(r.Options(), r.connection.Options()), func(o option.Option) bool {
		return !slices.Contains(offered, o.Name)
	}))
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, morePaths []string) error {
		// An unset shell variable must not select the default cluster, or another set.
		for _, name := range []string{"kubeconfig", "context", "namespace"} {
			if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
				return fmt.Errorf("--%s is empty; leave it out to use the default", name)
			}
		}
		if err := flags.Decode(); err != nil {
			return err
		}
		return r.run(cmd, morePaths)
	}
	return cmd
}
