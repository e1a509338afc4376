package inventory

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

var _ resource.ResourceWithValidateConfig = (*declaration)(nil)

// declaration is a resource whose state is its configuration.
type declaration struct {
	kind  string
	links string // the attribute that lists groups

	description, nameDescription, linksDescription, varsDescription string
}

func (d *declaration) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + d.kind
}

func (d *declaration) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	name := hostName
	if d.kind == "group" {
		name = groupName
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: d.description,
		Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{Required: true, MarkdownDescription: d.nameDescription, Validators: name},
			d.links: schema.SetAttribute{
				Optional: true, ElementType: types.StringType, MarkdownDescription: d.linksDescription,
				Validators: []validator.Set{setvalidator.NoNullValues(), setvalidator.ValueStringsAre(groupName...)},
			},
			"vars": schema.DynamicAttribute{
				Optional: true,
				MarkdownDescription: d.varsDescription + " An object whose values keep their types: numbers, booleans, lists and nested objects " +
					"reach the playbook as such. Strings are marked unsafe, so Ansible runs no Jinja in them. The state holds them in clear, so keep secrets in a vault.",
			},
		},
	}
}

func (*declaration) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (*declaration) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (*declaration) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (*declaration) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
