package manifestcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

func newList() *cobra.Command {
	var (
		namespace  string
		timeout    time.Duration
		connection manifest.Connection
	)
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the sets of a cluster",
		Long:    "Lists each set with the number of its members." + clusterHelp,
		Example: "  ensure manifest list",
		Args:    cobra.NoArgs,
	}
	decode := addFlags(cmd, option.Set{
		{Name: "namespace", Field: &namespace, Doc: "List only the sets of this namespace."},
		{Name: "timeout", Field: &timeout, Doc: "How long to retry a server that does not answer. The default is `5m`."},
	}, &connection)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cluster, err := connect(decode, &connection)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), cmp.Or(timeout, manifest.DefaultTimeout))
		defer cancel()
		sets, err := cluster.Sets(ctx, namespace)
		if err != nil {
			return err
		}
		if cli.WantsJSON(cmd) {
			return cli.PrintJSON(cmd, map[string]any{"sets": sets})
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAMESPACE\tNAME\tMEMBERS")
		for _, set := range sets {
			fmt.Fprintf(table, "%s\t%s\t%d\n", set.Namespace, set.Name, set.Members)
		}
		return table.Flush()
	}
	return cmd
}

func newStatus() *cobra.Command {
	var (
		set        manifest.Set
		connection manifest.Connection
	)
	cmd := &cobra.Command{
		Use:   "status --name SET",
		Short: "Show whether a set's members exist and are ready",
		Long: `Prints each member as ready, pending, failed or missing, with the reason, and
exits 3 unless all are ready. It needs no manifest, and only the right to read.` + clusterHelp,
		Example: "  ensure manifest status --name shop",
		Args:    cobra.NoArgs,
	}
	decode := addFlags(cmd, set.Options(), &connection, "name")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cluster, err := connect(decode, &connection)
		if err != nil {
			return err
		}
		members, err := cluster.Status(cmd.Context(), set)
		if members == nil {
			return err
		}
		err = errors.Join(err, printStatus(cmd, members))
		if err == nil && slices.ContainsFunc(members, func(m manifest.MemberStatus) bool { return m.Health != manifest.Ready }) {
			return cli.Differs
		}
		return err
	}
	return cmd
}

func printStatus(cmd *cobra.Command, members []manifest.MemberStatus) error {
	if cli.WantsJSON(cmd) {
		return cli.PrintJSON(cmd, map[string]any{"resources": members})
	}
	var out strings.Builder
	for _, member := range members {
		fmt.Fprintln(&out, strings.TrimSuffix(fmt.Sprintf("%-7s %s: %s", member.Health, member.ID, member.Reason), ": "))
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), out.String())
	return err
}

func newGet() *cobra.Command {
	var (
		query      manifest.Query
		connection manifest.Connection
		field      string
	)
	cmd := &cobra.Command{
		Use:   "get --api-version VERSION --kind KIND --name NAME",
		Short: "Print a live object or one of its fields, once it has what you wait for",
		Long: `Prints any object of the cluster as JSON, a Secret with its values. With --field
it prints one value: text as it is, and anything else as JSON.` + clusterHelp,
		Example: `  ensure manifest get --api-version v1 --kind Service --name web -n shop \
    --wait-for ready --field 'status.loadBalancer.ingress[0].ip'`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().StringVar(&field, "field", "", "print only the value at this path, such as spec.clusterIP")
	decode := addFlags(cmd, query.Options(), &connection, "api_version", "kind", "name", "wait_for")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cluster, err := connect(decode, &connection)
		if err != nil {
			return err
		}
		progress := cli.NewProgress(cmd)
		progress.Show("waiting for %s/%s", query.Kind, query.Name)
		object, err := cluster.Get(cmd.Context(), query)
		progress.Clear()
		var value any = object
		if err == nil && cmd.Flag("field").Changed {
			value, err = manifest.Field(object, field)
		}
		if err != nil {
			return err
		}
		if text, isText := value.(string); isText && !cli.WantsJSON(cmd) {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), text)
			return err
		}
		return cli.PrintJSON(cmd, value)
	}
	return cmd
}

func connect(decode func() error, connection *manifest.Connection) (*manifest.Cluster, error) {
	if err := decode(); err != nil {
		return nil, err
	}
	return manifest.Connect(*connection)
}
