package hosttask

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/upload"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// missingKey holds the digests that the action plugin must send before it asks again.
const missingKey = "_ensure_missing"

// pluginsKey holds the plugins that the action plugin must deliver before it asks again.
const pluginsKey = "_ensure_plugins"

// maxDiffed is the size of the largest source that a check fetches unasked, for its diff.
const maxDiffed = 1 << 20

// apply returns the engine's report, and the part of the result that is the
// same for one resource and for many.
func (r Runner) apply(ctx context.Context, task protocol.Request, config engine.Config, specs kind.List) (report engine.Report, result protocol.Result, err error) {
	result.Values = map[string]any{}
	host, err := r.open(config)
	if err != nil {
		return report, result, err
	}
	for _, spec := range specs {
		if writer, ok := spec.(interface{ Writing() *kind.Write }); ok && task.NoLog {
			writer.Writing().Sensitive = true
		}
	}

	request := engine.Request{Specs: specs, Check: task.Check, Tentative: task.Check, Diff: task.Diff && !task.NoLog}
	if task.Upload != nil {
		request.Sources = task.Upload
		wantDiffering(ctx, host, request, task.Upload)
	}
	if len(task.Upload.Missing()) > 0 {
		err = upload.ErrNotSent
	} else {
		report, err = host.Apply(ctx, request)
	}
	if missing := task.Upload.Missing(); len(missing) > 0 {
		result.Values[missingKey] = missing
	}

	for _, fault := range option.Split(err) {
		if needs, ok := errors.AsType[*kind.NeedsPluginError](fault); ok {
			names, _ := result.Values[pluginsKey].([]string)
			result.Values[pluginsKey] = append(names, needs.Kind)
		}
	}

	result.Changed, result.Warnings = report.Summary().Changed > 0, report.Warnings
	for _, resource := range report.Resources {
		if resource.Diff != "" {
			result.Diff = append(result.Diff, protocol.Diff{Prepared: resource.Diff})
		}
	}
	return report, result, err
}

// wantDiffering asks for every source file that differs from its destination, so
// that all are fetched at once and before the first write.
func wantDiffering(ctx context.Context, host engine.Host, request engine.Request, sources *upload.Sources) {
	for _, spec := range request.Specs {
		path, exclude := kind.SourceOf(spec)
		if path == nil || !spec.Base().Wanted() {
			continue
		}
		files, _ := sources.List(ctx, *path, exclude) // Apply reports a fault
		for _, file := range files {
			if file.Type != "file" || sources.Has(file) || request.Check && (!request.Diff || file.Size > maxDiffed) {
				continue
			}
			destination := &kind.File{Common: kind.Common{Path: spec.Base().Path}, Source: *path}
			if file.Name != "." {
				destination.Path += string(filepath.Separator) + file.Name
			}
			if seen, err := host.Observe(ctx, destination); err != nil || seen.SHA256 != file.SHA256 {
				sources.Want(file)
			}
		}
	}
}

// describe gives a resource the same keys on every run, so that a playbook
// need not test for them.
func describe(r engine.Result) map[string]any {
	for _, d := range kind.Definitions() {
		if d.Name == r.Kind && d.Effects != nil {
			return describeAction(d, r)
		}
	}
	return map[string]any{
		"kind": r.Kind, "path": r.Path, "key": r.Key, "changed": r.Changed, "detail": r.Detail, "sha256": r.SHA256,
		"matches": r.Matches, "replaced": append([]string{}, r.Replaced...), "backups": append([]string{}, r.Backups...),
	}
}

// describeAction is for a kind that has a name in place of a path.
func describeAction(d kind.Definition, r engine.Result) map[string]any {
	values := map[string]any{"kind": r.Kind, "name": r.Path, "changed": r.Changed, "detail": r.Detail, "effects": append([]string{}, r.Effects...)}
	if d.Prints {
		output := cmp.Or(r.Output, &engine.Output{})
		values["stdout"], values["stderr"], values["rc"] = strings.TrimRight(output.Stdout, "\r\n"), strings.TrimRight(output.Stderr, "\r\n"), output.ExitCode
	}
	return values
}
