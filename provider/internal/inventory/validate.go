package inventory

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

var (
	hostName = []validator.String{stringvalidator.RegexMatches(
		regexp.MustCompile(`^[^-.\s\pC{}/,][^\s\pC{}/,]*$`),
		"must be a name with no spaces, commas, braces or slashes that starts with neither a hyphen nor a dot",
	)}
	groupName = append(slices.Clip(hostName), stringvalidator.NoneOf("_meta"))
)

func (d *declaration) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var (
		name  types.String
		links types.Set
		vars  types.Dynamic
	)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("name"), &name)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root(d.links), &links)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("vars"), &vars)...)
	lists := func(group types.String) bool {
		return !group.IsUnknown() && slices.ContainsFunc(links.Elements(), func(link attr.Value) bool { return link.Equal(group) })
	}
	switch {
	case d.kind == "host" && lists(name):
		resp.Diagnostics.AddAttributeError(path.Root(d.links), "Host named like its group",
			fmt.Sprintf("Ansible would give the variables of the host %s to the whole group of that name. Rename one of them.", name))
	case d.kind == "group" && (lists(name) || lists(types.StringValue("all"))):
		resp.Diagnostics.AddAttributeError(path.Root(d.links), "Cycle of groups", "A group cannot contain itself, nor the group all.")
	}
	switch vars.UnderlyingValue().(type) {
	case nil, types.Object, types.Map:
	default:
		resp.Diagnostics.AddAttributeError(path.Root("vars"), "Invalid variables", `Expected an object or a map, such as { ansible_host = "192.0.2.1" }.`)
	}
}
