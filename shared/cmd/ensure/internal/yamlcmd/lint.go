package yamlcmd

import (
	"bufio"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/revise"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/lint"
)

type lintOptions struct {
	dialect dialectFlag
	format  string
	failOn  string
	exclude []string
	fix     bool
	writer  revise.Writer
}

func newLint() *cobra.Command {
	var o lintOptions
	cmd := &cobra.Command{
		Use:   "lint PATH...",
		Short: "Find unquoted values and keys that change their meaning",
		Long: `Find unquoted values and keys that change their meaning: octal and base 60
numbers, lost digits, exponent look-alikes, dates, and words that are booleans.

A PATH is a file, a folder, or - for standard input. In a folder, lint reads the
.yml and .yaml files, and those without an extension under group_vars and
host_vars. Each document's dialect is detected unless --dialect gives it.
Templates, which are not YAML until they are rendered, are skipped and counted.

A finding is an error (a defect), a warning (the value changes, but the intent or
the consumer is in doubt) or a note (style). --fix quotes a scalar only where
there is evidence both of the consumer and that text was meant.

The comment "# ensure-lint: ignore" silences its line, or the next if it stands
alone. "ignore=octal,date" names checks, and "ignore-file" covers the file.

Exits 3 when findings at or above --fail-on remain, and 1 when a file could not
be read or parsed. With --fix, exits 2 when a lock is in the way.`,
		Example: `  ensure yaml lint .
  ensure yaml lint --fail-on error .
  ensure yaml lint --fix group_vars/
  helm template ./chart | ensure yaml lint --format sarif -`,
		Args: cobra.MinimumNArgs(1),
		RunE: o.run,
	}
	o.dialect.addTo(cmd, "default: detected")
	cmd.Flags().StringVar(&o.format, "format", "text", "text, json or sarif")
	cmd.Flags().StringVar(&o.failOn, "fail-on", string(lint.Note), "the lowest `severity` that fails the run: error, warning, note or never")
	cmd.Flags().StringArrayVar(&o.exclude, "exclude", nil, "in folders, skip names or paths that match this `glob`; may be repeated")
	cmd.Flags().BoolVar(&o.fix, "fix", false, "quote what was meant as text, and report what remains")
	o.writer.AddFlags(cmd)
	return cmd
}

// A fileResult is the outcome for one file.
type fileResult struct {
	fixed, remaining []lint.Finding
	template         bool
	err              error
}

func (o *lintOptions) run(cmd *cobra.Command, paths []string) error {
	if err := o.validate(cmd, paths); err != nil {
		return err
	}
	files, faults := findFiles(paths, o.exclude)
	if len(files) == 0 && len(faults) == 0 {
		cli.Warn(cmd, "found no YAML files")
	}

	findings := []lint.Finding{}
	var templates []string
	for i, result := range o.lintAll(cmd, files) {
		if result.template {
			templates = append(templates, label(files[i]))
		}
		for _, f := range result.fixed {
			cmd.PrintErrf("%s:%d:%d: quoted %s\n", f.File, f.Line, f.Column, f.Scalar)
		}
		findings = append(findings, result.remaining...)
		if result.err != nil {
			faults = append(faults, result.err)
		}
	}
	if err := o.print(cmd, findings, templates, faults); err != nil {
		return err
	}
	printTemplateCount(cmd, templates)
	for _, fault := range faults {
		cmd.PrintErrln("ensure:", fault)
	}
	switch {
	case slices.ContainsFunc(faults, cli.IsLocked):
		return cli.Locked
	case len(faults) > 0:
		return cli.Failed
	case slices.ContainsFunc(findings, o.fails):
		return cli.Differs
	}
	return nil
}

// never is the value of --fail-on that is no severity.
const never = "never"

func (o *lintOptions) fails(f lint.Finding) bool {
	return o.failOn != never && f.Severity.AtLeast(lint.Severity(o.failOn))
}

func printTemplateCount(cmd *cobra.Command, templates []string) {
	switch len(templates) {
	case 0:
	case 1:
		cmd.PrintErrf("skipped 1 template: %s\n", templates[0])
	default:
		cmd.PrintErrf("skipped %d templates, such as %s\n", len(templates), templates[0])
	}
}

func (o *lintOptions) validate(cmd *cobra.Command, paths []string) error {
	if cli.WantsJSON(cmd) && !cmd.Flags().Changed("format") {
		o.format = "json"
	}
	switch {
	case !slices.Contains([]string{"text", "json", "sarif"}, o.format):
		return fmt.Errorf("unknown --format %q: expected text, json or sarif", o.format)
	case o.failOn != never && !lint.Severity(o.failOn).AtLeast(lint.Note):
		return fmt.Errorf("unknown --fail-on %q: expected error, warning, note or never", o.failOn)
	case cli.WantsJSON(cmd) && o.format == "text":
		return errors.New("--json contradicts --format text")
	case o.fix && slices.Contains(paths, stdinPath):
		return errors.New("--fix needs files; it cannot rewrite standard input")
	case !o.fix && len(o.writer.Values()) > 0:
		return errors.New("the flags for locking need --fix")
	}
	return errors.Join(o.writer.Decode(), validateGlobs(o.exclude))
}

// lintAll works on several files at once, and returns results in their order.
func (o *lintOptions) lintAll(cmd *cobra.Command, files []string) []fileResult {
	progress := cli.NewProgress(cmd)
	defer progress.Clear()
	results := make([]fileResult, len(files))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range files {
		progress.Show("%d/%d %s", i+1, len(files), path)
		workers.Go(func() error {
			results[i] = o.lintFile(cmd, path)
			return nil
		})
	}
	_ = workers.Wait() // each result holds its own error
	return results
}

func (o *lintOptions) lintFile(cmd *cobra.Command, path string) (result fileResult) {
	data, err := readInput(cmd, path)
	if err != nil {
		return fileResult{err: err}
	}
	if lint.IsTemplate(label(path), data) {
		return fileResult{template: true}
	}
	result.remaining, result.err = lint.Check(label(path), data, o.dialect.Dialect)
	if !o.fix || !slices.ContainsFunc(result.remaining, isFixable) {
		return result
	}

	content, fixed, err := lint.Fix(path, data, o.dialect.Dialect)
	if err == nil {
		_, err = o.writer.Write(cmd, revise.Revision{Path: path, Before: data, After: content})
	}
	if err != nil {
		return fileResult{remaining: result.remaining, err: fmt.Errorf("cannot fix %s: %w", path, err)}
	}
	// The quotes have moved the columns of what remains.
	remaining, err := lint.Check(path, content, o.dialect.Dialect)
	return fileResult{fixed: fixed, remaining: remaining, err: err}
}

func isFixable(f lint.Finding) bool { return f.Fixable }

func (o *lintOptions) print(cmd *cobra.Command, findings []lint.Finding, templates []string, faults []error) error {
	switch o.format {
	case "json":
		return cli.PrintJSON(cmd, findings)
	case "sarif":
		return cli.PrintJSON(cmd, sarifLog(cmd.Root().Version, findings, templates, faults))
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, f := range findings {
		fmt.Fprintf(out, "%s:%d:%d: %s: %s [%s]\n", f.File, f.Line, f.Column, f.Severity, f.Message, f.Check)
	}
	return out.Flush()
}
