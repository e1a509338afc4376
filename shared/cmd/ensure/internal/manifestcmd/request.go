package manifestcmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/kustomize"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// A request is one run of a subcommand.
type request struct {
	manifest.Request
	connection    manifest.Connection
	paths         []string
	kustomization kustomize.Source

	// fields and changesOnly say what is printed.
	fields, changesOnly bool
}

func (r *request) run(cmd *cobra.Command, morePaths []string) error {
	kustomizes := cmd.Flag("kustomize").Changed
	if len(r.paths) == 0 && (len(morePaths) > 0 || !r.Delete && !kustomizes) {
		return errors.New("give the manifest with -f PATH, or a kustomization with -k DIR")
	}
	if err := r.Set.Validate(); err != nil {
		return err
	}
	if err := r.read(append(r.paths, morePaths...), cmd.InOrStdin()); err != nil {
		return err
	}
	if kustomizes {
		objects, err := r.kustomization.Read()
		if err != nil {
			return err
		}
		r.Set.Objects = append(r.Set.Objects, objects...)
	}
	cluster, err := manifest.Connect(r.connection)
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	progress := cli.NewProgress(cmd)
	r.Set.Progress = func(p manifest.Progress) { progress.Show("[%d/%d] %s", p.Done, p.Total, p.Activity) }
	report, err := cluster.Perform(ctx, r.Request)
	progress.Clear()

	cli.Advise(cmd, report.Warnings, report.Advice)
	if r.Delete && err == nil && len(report.Results)+len(report.Warnings) == 0 {
		cli.Warn(cmd, fmt.Sprintf("the set %s has nothing to delete; a set is known by its --namespace and --name together", r.Set.SetID))
	}
	if err == nil || len(report.Results) > 0 {
		err = errors.Join(err, r.print(cmd, report))
	}
	if err == nil && r.Check && report.Changed() {
		return cli.Differs
	}
	return err
}

func (r *request) read(paths []string, stdin io.Reader) error {
	if i := slices.Index(paths, "-"); i >= 0 {
		text, err := input.Read(stdin, "standard input", yaml11.MaxSize)
		if err != nil {
			return err
		}
		r.Set.Objects, err = manifest.Parse("stdin", text)
		if err != nil {
			return err
		}
		paths = slices.Delete(paths, i, i+1)
	}
	if len(paths) == 0 {
		return nil
	}
	objects, err := manifest.Read(paths...)
	r.Set.Objects = append(r.Set.Objects, objects...)
	return err
}

func (r *request) print(cmd *cobra.Command, report manifest.Report) error {
	if cli.WantsJSON(cmd) {
		return cli.PrintJSON(cmd, map[string]any{"resources": append([]manifest.Result{}, report.Results...), "summary": report.Summary()})
	}
	var out strings.Builder
	for _, result := range report.Results {
		if !r.fields && !r.Set.ShowValues {
			result.Fields = nil
		}
		switch {
		case result.Action != manifest.Unchanged:
			out.WriteString(manifest.Report{Results: []manifest.Result{result}}.Diff())
		case !r.changesOnly:
			fmt.Fprintln(&out, result)
		}
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), out.String()+report.Summary().String())
	return err
}
