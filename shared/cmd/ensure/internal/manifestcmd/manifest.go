// Package manifestcmd is `ensure manifest`.
package manifestcmd

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

// New returns the command.
func New() *cobra.Command {
	return cli.Group("manifest", "Apply a Kubernetes manifest as one named set", newApply(), newDiff(), newDelete(), newList(), newStatus(), newGet())
}

const clusterHelp = `

The cluster is that of --kubeconfig, else of KUBECONFIG, else of ~/.kube/config.`

var (
	compareFlags = []string{"ignore_fields", "force_conflicts", "create_only", "recreate", "recreate_only", "takeover", "prune", "show_values"}
	lockFlags    = []string{"state_file", "lock_file", "lock_timeout"}
)

func newApply() *cobra.Command {
	var r request
	cmd := r.command(&cobra.Command{
		Use:   "apply --name SET -f PATH...",
		Short: "Make the cluster hold a manifest's objects",
		Long: `Checks the whole manifest, applies the objects that differ in dependency order,
and then deletes those that have left the set. It prints a line for each object,
and last a summary such as "unchanged=4 changed=0".` + clusterHelp,
		Example: `  ensure manifest apply --name shop -f manifests/ --wait
  ensure manifest apply --name shop -k overlays/production
  helm template shop ./chart | ensure manifest apply --name shop -f -`,
	}, slices.Concat(compareFlags, lockFlags, []string{"wait"})...)
	cmd.Flags().BoolVar(&r.Check, "check", false, "change nothing, and exit 3 if something would change")
	cmd.Flags().BoolVar(&r.fields, "diff", false, "list the fields of each update")
	return cmd
}

func newDiff() *cobra.Command {
	r := request{Request: manifest.Request{Check: true}, fields: true, changesOnly: true}
	return r.command(&cobra.Command{
		Use:   "diff --name SET -f PATH...",
		Short: "Show what an apply would change",
		Long: `Lists each object that an apply would create, update or delete, with the fields
of each update, and exits 3 if there is any. The server compares them in a dry
run, which needs the right to patch.` + clusterHelp,
		Example: "  ensure manifest diff --name shop -f manifests/ --show-values",
	}, compareFlags...)
}

func newDelete() *cobra.Command {
	r := request{Request: manifest.Request{Delete: true}}
	cmd := r.command(&cobra.Command{
		Use:   "delete --name SET [-f PATH...]",
		Short: "Delete a set's objects",
		Long: `Deletes the members that still carry the set's marker, custom resources first
and Namespaces last, and waits until they are gone. The cluster has the list of
members, so -f is needed only if that list has been lost. Objects that are
marked to be kept stay, and so does what --cascade guards.` + clusterHelp,
		Example: "  ensure manifest delete --name shop",
	}, lockFlags...)
	cmd.Flags().BoolVar(&r.Keep, "keep", false, "give up the set, and leave its objects in the cluster")
	cmd.Flags().BoolVar(&r.Check, "check", false, "delete nothing, and exit 3 if something would be deleted")
	return cmd
}
