package kube

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/resourcevalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/kustomize"
)

var (
	objectsPath = path.Root("objects")
	driftPath   = path.Root("drift")
	summaryPath = path.Root("summary")
	changesPath = path.Root("changes")
	digestPath  = path.Root("files_digest")

	computedNames = []string{"objects", "drift", "summary", "changes", "files_digest"}
	linesType     = types.ListType{ElemType: types.StringType}
)

func (r *manifestResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Applies a whole Kubernetes manifest as one named set: any number of documents, with CRDs and their objects together. " +
			"It plans before the cluster exists, shows changes by object and field path, and prunes objects that leave the manifest. " +
			"Every change is an update in place, a new `name` included.",
		Attributes: map[string]schema.Attribute{
			"content": schema.StringAttribute{Optional: true, Sensitive: true,
				MarkdownDescription: "The manifest, as YAML or JSON. Plans hide it, but Terraform's state holds it in clear. Give one of `content`, `content_wo`, `paths` and `kustomize`."},
			"content_wo": schema.StringAttribute{Optional: true, Sensitive: true, WriteOnly: true,
				MarkdownDescription: "Like `content`, but kept out of plans and state. Each plan compares it with the cluster. It needs Terraform or OpenTofu 1.11."},
			"content_wo_version": schema.Int64Attribute{Optional: true,
				Validators: []validator.Int64{int64validator.AlsoRequires(path.MatchRoot("content_wo"))},
				MarkdownDescription: "When set, a new value of `content_wo` plans no change until this number changes too. Use it with a value that differs on every run. " +
					"Objects that are missing, and edits of those that are declared as before, are still repaired."},
			"paths": schema.ListAttribute{Optional: true, ElementType: types.StringType,
				Validators:          []validator.List{listvalidator.SizeAtLeast(1), listvalidator.NoNullValues()},
				MarkdownDescription: "Files, and folders of `.yaml`, `.yml` and `.json` files at any depth. They must exist at plan time, and their content stays out of plans and state."},
			"on_destroy": schema.StringAttribute{Optional: true, Validators: []validator.String{stringvalidator.OneOf("delete", "keep")},
				MarkdownDescription: "What a destroy does with the set's objects: `delete` them (the default), or `keep` them in the cluster, in no set. Apply a new value before you destroy."},
			"changes": schema.MapAttribute{Computed: true, ElementType: linesType,
				MarkdownDescription: "What the plan does to each object: `created`, `updated`, `recreated`, `deleted`, `kept` or `moved`, and then its fields and what a deletion takes along. " +
					"It is unknown when the cluster cannot be asked yet, and empty in a plan that changes nothing."},
			"files_digest": schema.StringAttribute{Computed: true,
				MarkdownDescription: "A salted digest of the objects that were read from `paths` or `kustomize`. Terraform refuses a saved plan if it has changed."},
			"objects": schema.ListAttribute{Computed: true, ElementType: types.StringType,
				MarkdownDescription: "The manifest's objects in order of name, as `Kind/namespace/name`, or `Kind/name` for one that declares no namespace."},
			"drift": schema.MapAttribute{Computed: true, ElementType: linesType,
				MarkdownDescription: "The objects in which the cluster differed from `content`, `paths` or `kustomize` at the last refresh, each with its field paths, `(missing)` or `(not in the manifest)`. An apply empties it."},
			"summary": schema.StringAttribute{Computed: true,
				MarkdownDescription: "What the last apply did, as in `unchanged=4 changed=1`. It is null after an import, and after an apply that failed."},
		},
	}
	tfschema.Add(resp.Schema.Attributes, append(new(manifest.Set).Options(), new(kustomize.Source).Options()...))
}

func (r *manifestResource) ConfigValidators(context.Context) []resource.ConfigValidator {
	var sources []path.Expression
	for _, name := range sourceNames {
		sources = append(sources, path.MatchRoot(name))
	}
	return []resource.ConfigValidator{resourcevalidator.ExactlyOneOf(sources...)}
}

// ValidateConfig leaves files to the plan, since validation may run where they are not.
func (r *manifestResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := tfvalue.ObjectOf(req.Config.Raw)
	if config.Known("name") {
		if _, err := setOf(config); err != nil {
			resp.Diagnostics.AddError("Invalid ensure_manifest", err.Error())
		}
	}
	if !readsFiles(config) && config.Known(sourceNames...) {
		if _, err := objectsOf(config); err != nil && !errors.Is(err, errNoSource) {
			resp.Diagnostics.AddError("Invalid manifest", err.Error())
		}
	}
}
