package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/render"
)

// query is the root command: the stand-in for ansible-inventory, and the inventory script.
type query struct {
	readFlags
	list, graph, export, withVars, yaml, toml bool
	host, limit, output, format               string
}

func newQuery(calledAs string) *cobra.Command {
	q := &query{readFlags: readFlags{calledAs: calledAs}, format: "tree"}
	cmd := &cobra.Command{
		Use:   "ensure-inventory [-i SOURCE]... (--list | --host HOST | --graph [GROUP])",
		Short: "Read an Ansible inventory from INI, YAML and Terraform state",
		Long: `Read an Ansible inventory from INI, YAML and Terraform state.

With -i it stands in for ansible-inventory, with the same flags and output.

Called with only --list or --host, it is an inventory script for Ansible. It
then prints just what its sources say, and leaves group_vars and host_vars to
Ansible. The sources are those in ENSURE_INVENTORY (separated by colons), else
those in .ensure-inventory.yml beside the path that it was called by.

Exit codes: 0 success, 1 error, 3 findings or differences.`,
		Example: `  ensure-inventory -i hosts.ini -i terraform.tfstate --list
  ensure-inventory -i inventory/ --list --limit 'web:&prod'
  ensure-inventory -i inventory/ --graph --format mermaid
  ensure-inventory explain web1 http_port -i inventory/`,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              q.run,

		SuggestionsMinimumDistance: 2,
	}
	q.addSourceFlag(cmd)
	q.addVarsFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&q.list, "list", false, "print every group and host")
	flags.StringVar(&q.host, "host", "", "print the variables of one `host`")
	flags.BoolVar(&q.graph, "graph", false, "draw the tree of groups, from all or from GROUP")
	flags.BoolVar(&q.withVars, "vars", false, "show variables in --graph")
	flags.BoolVar(&q.export, "export", false, "show each variable on the group or host that sets it")
	flags.BoolVarP(&q.yaml, "yaml", "y", false, "print YAML, not JSON")
	flags.StringVarP(&q.limit, "limit", "l", "", "list only the hosts of this `pattern`")
	flags.StringVar(&q.output, "output", "", "write to this `file`")
	addChoice(cmd, &q.format, "format", "the notation of --graph", "tree", "mermaid", "dot")
	flags.BoolVar(&q.toml, "toml", false, "")
	flags.Bool("flush-cache", false, "")
	flags.CountP("verbose", "v", "")
	for _, name := range []string{"toml", "flush-cache", "verbose"} {
		flags.Lookup(name).Hidden = true // only so that a command line of ansible-inventory is understood
	}
	return cmd
}

func (q *query) check(cmd *cobra.Command, args []string) error {
	actions := 0
	for _, chosen := range []bool{q.list, q.graph, cmd.Flags().Changed("host")} {
		if chosen {
			actions++
		}
	}
	switch {
	case actions == 0 && len(args) > 0:
		return fmt.Errorf("unknown command %s%s", args[0], model.Hint(args[0], cmd.SuggestionsFor(args[0])))
	case actions != 1:
		return errors.New("expected exactly one of --list, --host and --graph, or a command; see --help")
	case len(args) > 1, len(args) == 1 && !q.graph:
		return fmt.Errorf("unexpected argument %s; only --graph takes a group, and --limit narrows --list", args[len(args)-1])
	case q.toml:
		return errors.New("--toml is not supported; use JSON or --yaml")
	case q.format != "tree" && (!q.graph || q.withVars):
		return errors.New("--format goes with --graph, and without --vars")
	}
	return nil
}

func (q *query) run(cmd *cobra.Command, args []string) error {
	if err := q.check(cmd, args); err != nil {
		return err
	}
	if cmd.Flags().NFlag() == 1 && !q.graph {
		return q.script(cmd)
	}
	inv, err := q.open(cmd)
	if err != nil {
		return err
	}
	if len(inv.Plugins) > 0 && (q.yaml || q.withVars) {
		return fmt.Errorf("%s is read through ansible-inventory's JSON, which keeps neither dates nor the order of keys; for --yaml and --vars, ask ansible-inventory itself", inv.Plugins[0])
	}
	q.export = q.export || inv.settings.Export
	view := &render.View{Inventory: inv.Inventory, Vars: inv.vars, Export: q.export}
	switch {
	case q.graph:
		return q.printGraph(cmd, inv, view, append(args, "all")[0])
	case q.list:
		return q.printList(cmd, inv, view)
	}
	host, err := inv.oneHost(q.host)
	if err != nil {
		return err
	}
	if err := inv.load(cmd, []*model.Host{host}); err != nil {
		return err
	}
	if q.yaml {
		return q.emit(cmd, "", func(w io.Writer) error { return view.HostYAML(w, host) })
	}
	return q.emit(cmd, "\n", writing(view.Host(host)))
}

// script prints warnings only to explain an empty inventory, since Ansible shows a script's stderr as an error.
func (q *query) script(cmd *cobra.Command) error {
	sources := q.scriptSources()
	if sources == nil {
		return q.noSources()
	}
	inv, err := q.readSources(cmd, sources)
	if err != nil {
		return err
	}
	if len(inv.Hosts) == 0 {
		inv.printWarnings(cmd)
	}
	if q.list {
		text, err := render.Script(inv.Inventory, inv.combiner())
		if err != nil {
			return err
		}
		return q.emit(cmd, "", writing(text))
	}
	host, err := inv.oneHost(q.host)
	if err != nil {
		return err
	}
	return q.emit(cmd, "", writing(render.ScriptHost(host, inv.combiner())))
}

func (q *query) printList(cmd *cobra.Command, inv *inventory, view *render.View) (err error) {
	view.Hosts, err = inv.limit(cmd, q.limit)
	if err != nil {
		return err
	}
	var groups []*model.Group
	if q.export {
		groups = inv.Groups
	}
	if err := inv.load(cmd, view.Hosts, groups...); err != nil {
		return err
	}
	if q.yaml {
		return q.emit(cmd, "", view.ListYAML)
	}
	return q.emit(cmd, "\n", view.List)
}

func (q *query) printGraph(cmd *cobra.Command, inv *inventory, view *render.View, name string) error {
	root := inv.Group(name)
	if root == nil {
		return fmt.Errorf("there is no group %s%s", name, model.Hint(name, model.GroupNames(inv.Groups)))
	}
	if !q.withVars {
		inv.printWarnings(cmd)
	} else if err := inv.load(cmd, root.Members(), root.Family()...); err != nil {
		return err
	}
	return q.emit(cmd, "", func(w io.Writer) error {
		if notation, ok := render.Notations[q.format]; ok {
			return view.Diagram(w, root, notation)
		}
		return view.Graph(w, root, q.withVars)
	})
}

// emit writes the result to --output, or to stdout followed by ending: Ansible ends JSON with a newline only there.
func (q *query) emit(cmd *cobra.Command, ending string, write func(io.Writer) error) error {
	if q.output == "" {
		if err := write(cmd.OutOrStdout()); err != nil {
			return err
		}
		_, err := io.WriteString(cmd.OutOrStdout(), ending)
		return err
	}
	file, err := os.Create(q.output)
	if err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	return errors.Join(write(file), file.Close())
}
