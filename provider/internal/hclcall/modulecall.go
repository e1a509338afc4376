package hclcall

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

type moduleCall struct{}

var _ datasource.DataSource = moduleCall{}

type moduleCallModel struct {
	Source          types.String    `tfsdk:"source"`
	Name            types.String    `tfsdk:"name"`
	ModuleDir       types.String    `tfsdk:"module_dir"`
	ModuleVersion   types.String    `tfsdk:"module_version"`
	Dialect         types.String    `tfsdk:"dialect"`
	NoDefaults      types.Bool      `tfsdk:"no_defaults"`
	NoOutputs       types.Bool      `tfsdk:"no_outputs"`
	CommentDefaults types.Bool      `tfsdk:"comment_defaults"`
	ShortComments   types.Bool      `tfsdk:"short_comments"`
	HCL             types.String    `tfsdk:"hcl"`
	Variables       []variableModel `tfsdk:"variables"`
	Outputs         []outputModel   `tfsdk:"outputs"`
}

// outputModel is also the part of a variable that the two share.
type outputModel struct {
	Name        string  `tfsdk:"name"`
	Description string  `tfsdk:"description"`
	Sensitive   bool    `tfsdk:"sensitive"`
	Ephemeral   bool    `tfsdk:"ephemeral"`
	Deprecated  *string `tfsdk:"deprecated"`
}

type variableModel struct {
	outputModel
	Type     string  `tfsdk:"type"`
	Default  *string `tfsdk:"default"`
	Required bool    `tfsdk:"required"`
	Nullable bool    `tfsdk:"nullable"`
}

func (moduleCall) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_module_call"
}

func (moduleCall) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	text := func(doc string) schema.Attribute {
		return schema.StringAttribute{Optional: true, MarkdownDescription: doc}
	}
	flag := func(doc string) schema.Attribute {
		return schema.BoolAttribute{Optional: true, MarkdownDescription: doc}
	}
	variable := declarationAttributes("Whether the input is marked sensitive.")
	variable["type"] = computedText("The type constraint as HCL text; `any` when there is none.")
	variable["default"] = computedText("The default as HCL text. It is null for a required input, and for a sensitive one whose default is not empty.")
	variable["required"] = computedFlag("Whether the input has no default.")
	variable["nullable"] = computedFlag("Whether the input accepts null.")

	resp.Schema = schema.Schema{
		MarkdownDescription: "Reads a module from a local folder, and gives its inputs, its outputs and the code that calls it. It downloads nothing.",
		Attributes: map[string]schema.Attribute{
			"source": schema.StringAttribute{
				Required:            true,
				MarkdownDescription: "The module's folder, relative to the working directory. With `module_dir`, any source address to write in the call.",
				Validators:          []validator.String{stringvalidator.LengthAtLeast(1)},
			},
			"name":           text("The block's label and the prefix of its outputs. Defaults to the module's name."),
			"module_dir":     text("The folder to read when it is not `source`, such as `.terraform/modules/vpc` for a registry module."),
			"module_version": text("The version constraint to write in the call. `source` must be a registry address."),
			"dialect": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "Whose files to read: `terraform`, or `opentofu`, for which `x.tofu` hides `x.tf`. Defaults to `terraform`, unless all are `.tofu` files.",
				Validators:          []validator.String{stringvalidator.OneOf(string(hclgen.Terraform), string(hclgen.OpenTofu))},
			},
			"no_defaults":      flag("Write required inputs only."),
			"no_outputs":       flag("Write no outputs."),
			"comment_defaults": flag("Comment optional inputs out, so that they follow the module's defaults."),
			"short_comments":   flag("Cut descriptions and types to one line each."),
			"hcl":              computedText("A `module` block, and an `output` block for each of the module's outputs."),
			"variables":        computedList("The module's inputs, in order of file name and then of declaration.", variable),
			"outputs": computedList("The module's outputs, in the same order.",
				declarationAttributes("Whether the output is marked sensitive or is built from a sensitive value.")),
		},
	}
}

func declarationAttributes(sensitiveDoc string) map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"name":        computedText("The name."),
		"description": computedText("The description; empty when there is none."),
		"sensitive":   computedFlag(sensitiveDoc),
		"ephemeral":   computedFlag("Whether it is ephemeral."),
		"deprecated":  computedText("The deprecation message, or null."),
	}
}

func computedText(doc string) schema.Attribute {
	return schema.StringAttribute{Computed: true, MarkdownDescription: doc}
}

func computedFlag(doc string) schema.Attribute {
	return schema.BoolAttribute{Computed: true, MarkdownDescription: doc}
}

func computedList(doc string, attributes map[string]schema.Attribute) schema.Attribute {
	return schema.ListNestedAttribute{Computed: true, MarkdownDescription: doc, NestedObject: schema.NestedAttributeObject{Attributes: attributes}}
}

func (moduleCall) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var model moduleCallModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &model)...)
	if resp.Diagnostics.HasError() {
		return
	}
	m, err := hclgen.ReadModule(cmp.Or(model.ModuleDir.ValueString(), model.Source.ValueString()), hclgen.Dialect(model.Dialect.ValueString()))
	if err != nil {
		resp.Diagnostics.AddError("Cannot read the module", err.Error())
		return
	}
	for _, warning := range m.Warnings {
		resp.Diagnostics.AddWarning("Some files were not read", warning)
	}
	code, err := hclgen.Call(m, model.callOptions())
	if err != nil {
		resp.Diagnostics.AddError("Cannot write the module's call", err.Error())
		return
	}
	model.HCL, model.Variables, model.Outputs = types.StringValue(code), []variableModel{}, []outputModel{}
	for _, v := range m.Variables {
		declared := outputModel{v.Name, v.Description, v.Sensitive, v.Ephemeral, nullIfEmpty(v.Deprecated)}
		model.Variables = append(model.Variables, variableModel{declared, v.Type, nullIfEmpty(v.Default), v.Required, v.Nullable})
	}
	for _, o := range m.Outputs {
		model.Outputs = append(model.Outputs, outputModel{o.Name, o.Description, o.Sensitive, o.Ephemeral, nullIfEmpty(o.Deprecated)})
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, &model)...)
}

func (m *moduleCallModel) callOptions() hclgen.CallOptions {
	opts := hclgen.CallOptions{Name: m.Name.ValueString(), Version: m.ModuleVersion.ValueString()}
	if m.ModuleDir.ValueString() != "" {
		opts.Source = m.Source.ValueString()
	}
	opts.NoDefaults, opts.CommentDefaults = m.NoDefaults.ValueBool(), m.CommentDefaults.ValueBool()
	opts.NoOutputs, opts.ShortComments = m.NoOutputs.ValueBool(), m.ShortComments.ValueBool()
	return opts
}

func nullIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
