package host

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

type driftSource struct{ *process }

type driftEntry struct {
	Path    string `tfsdk:"path"`
	Status  string `tfsdk:"status"`
	Reason  string `tfsdk:"reason"`
	Manager string `tfsdk:"manager"`
	Kind    string `tfsdk:"kind"`
	Key     string `tfsdk:"key"`
}

func (driftSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_drift"
}

func (driftSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	field := func(doc string) schema.Attribute {
		return schema.StringAttribute{Computed: true, MarkdownDescription: doc}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Checks every claim in a host's state file against the disk, whichever tool made it. " +
			"In a `check` block, it makes drift a warning on every plan. A missing state file is a warning, with `tracked` 0.",
		Attributes: map[string]schema.Attribute{
			"state_file": schema.StringAttribute{Optional: true, MarkdownDescription: "The state file. The default is the provider's."},
			"ssh":        sshAttribute(sshDoc),
			"strict":     schema.BoolAttribute{Optional: true, MarkdownDescription: "Count every edit of a recorded file as drift, even one that breaks no claim."},
			"managers":   schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: "Check only the claims of these managers."},
			"under":      schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: "Check only these paths and what is under them."},

			"drifted": schema.BoolAttribute{Computed: true, MarkdownDescription: "Whether any claim no longer holds."},
			"paths":   schema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "The drifted paths, sorted."},
			"unchecked": schema.ListAttribute{Computed: true, ElementType: types.StringType,
				MarkdownDescription: "The paths with a claim that could not be judged, as when its plugin is missing. They also draw a warning."},
			"tracked": schema.Int64Attribute{Computed: true, MarkdownDescription: "How many paths were checked."},
			"entries": schema.ListNestedAttribute{Computed: true, MarkdownDescription: "The findings, in the order of their paths.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"path":    field("The absolute path."),
					"status":  field("`drifted`, `unchecked`, or `note` for an edit that breaks no claim."),
					"reason":  field("What differs. It quotes no text from the file."),
					"manager": field("Whose claim it is."),
					"kind":    field("The claim's kind."),
					"key":     field("The part of the file that is claimed, if it is not the whole."),
				}}},
		},
	}
}

func (s driftSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	config := tfvalue.ObjectOf(req.Config.Raw)
	resp.State.Raw = req.Config.Raw
	report, err := s.check(ctx, config)
	if errors.Is(err, state.ErrMissing) {
		resp.Diagnostics.AddWarning("No state file", fmt.Sprintf("%v.\n\nNothing is recorded yet, so nothing was checked.", err))
	} else if err != nil {
		s.reportRead(&resp.Diagnostics, config, "Cannot check for drift", err)
		return
	}

	entries := make([]driftEntry, len(report.Entries))
	var unchecked []string
	for i, entry := range report.Entries {
		entries[i] = driftEntry(entry)
		if entry.Status == drift.Unchecked {
			unchecked = append(unchecked, entry.Path+": "+entry.Reason)
		}
	}
	if unchecked != nil {
		resp.Diagnostics.AddWarning("Some claims were not checked", strings.Join(unchecked, "\n"))
	}
	for _, filter := range report.Unmatched {
		resp.Diagnostics.AddWarning("Nothing was checked for "+filter, "No claim in the state file matches it. Check its spelling.")
	}
	paths := report.Paths(drift.Drifted)
	for name, value := range map[string]any{
		"drifted": len(paths) > 0, "paths": paths, "unchecked": report.Paths(drift.Unchecked), "tracked": report.Tracked, "entries": entries,
	} {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(name), value)...)
	}
}

func (s driftSource) check(ctx context.Context, config tfvalue.Object) (drift.Report, error) {
	query := drift.Query{Strict: config.Flag("strict")}
	filters := option.Set{{Name: "managers", Field: &query.Managers}, {Name: "under", Field: &query.Paths}}
	if err := config.Decode(filters); err != nil {
		return drift.Report{}, err
	}
	var report drift.Report
	err := s.hosts.use(config, reading, func(host engine.Host) (err error) {
		report, err = host.Drift(ctx, query)
		return err
	})
	return report, err
}
