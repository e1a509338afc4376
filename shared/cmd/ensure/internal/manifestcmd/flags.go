package manifestcmd

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// addFlags offers the named options and those that find the cluster. It returns
// the function that decodes them.
func addFlags(cmd *cobra.Command, options option.Set, connection *manifest.Connection, names ...string) func() error {
	names = append(names, "namespace", "timeout", "kubeconfig", "context", "in_cluster")
	options = slices.DeleteFunc(slices.Concat(options, connection.Options()), func(o option.Option) bool { return !slices.Contains(names, o.Name) })

	// AddOptions knows no short flags, so its flags are copied.
	var plain cobra.Command
	flags := cli.AddOptions(&plain, options)
	plain.Flags().VisitAll(func(flag *pflag.Flag) {
		flag.Shorthand = map[string]string{"namespace": "n", "kustomize": "k"}[flag.Name]
		cmd.Flags().AddFlag(flag)
	})
	return func() error {
		// An unset shell variable must not select the default cluster, or another set.
		for _, name := range []string{"kubeconfig", "context", "namespace"} {
			if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
				return fmt.Errorf("--%s is empty; leave it out to use the default", name)
			}
		}
		return flags.Decode()
	}
}

// command gives cmd the flags of a set's manifest and the named ones, and makes it run r.
func (r *request) command(cmd *cobra.Command, more ...string) *cobra.Command {
	cmd.Flags().StringArrayVarP(&r.paths, "filename", "f", nil, "a file, a folder of .yaml, .yml and .json files, or - for stdin; further paths may follow")
	decode := addFlags(cmd, slices.Concat(r.Options(), r.kustomization.Options()), &r.connection,
		append(more, "name", "cascade", "kustomize", "kustomize_allow")...)
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, morePaths []string) error {
		if err := decode(); err != nil {
			return err
		}
		return r.run(cmd, morePaths)
	}
	return cmd
}
