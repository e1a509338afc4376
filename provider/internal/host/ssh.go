package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

const (
	sshDoc = "Work on another machine, over the system's `ssh`. State, claims and locks are then that machine's. " +
		"What is not set here comes from the provider's `ssh`."
	providerSSHDoc = "The default for the `ssh` of every host resource and data source, setting by setting. " +
		"With this set, none of them works on the local machine."
	instanceID = "instance_id"
)

// mistakenNames maps what other tools call a setting to our name for it.
// Terraform drops a name that a schema lacks, so these are declared in order to
// be refused.
var mistakenNames = map[string]string{
	"hostname": "host", "address": "host", "username": "user", "password": "private_key",
	"private_key_file": "identity_file", "timeout": "connect_timeout", "become": "sudo", "bastion": "bastion_host",
}

// sshAttribute serves every kind of schema, since the framework's attribute
// types satisfy each other's interfaces.
func sshAttribute(doc string) schema.Attribute {
	options := new(remote.Target).Options()
	for i := range options {
		options[i].Required = false // the host may come from the provider
	}
	attributes := map[string]schema.Attribute{instanceID: schema.StringAttribute{Optional: true,
		MarkdownDescription: "Any text that changes when the machine is rebuilt, such as its resource's `id`. " +
			"The resources are then applied to the new machine in the same run."}}
	tfschema.Add(attributes, options, "private_key", "bastion_private_key", "sudo_password")
	for mistaken, right := range mistakenNames {
		attributes[mistaken] = schema.StringAttribute{Optional: true, Sensitive: mistaken == "password",
			MarkdownDescription: fmt.Sprintf("Not a setting: use %#q. It is listed so that it can be refused.", right)}
	}
	return schema.SingleNestedAttribute{Optional: true, Attributes: attributes, Validators: []validator.Object{sshValidator{}}, MarkdownDescription: doc}
}

// sshValidator checks the settings that are known. The host may come from elsewhere.
type sshValidator struct{}

func (sshValidator) Description(context.Context) string { return "must be valid SSH settings" }

func (v sshValidator) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (sshValidator) ValidateObject(ctx context.Context, req validator.ObjectRequest, resp *validator.ObjectResponse) {
	if req.ConfigValue.IsNull() || req.ConfigValue.IsUnknown() {
		return
	}
	raw, err := req.ConfigValue.ToTerraformValue(ctx)
	settings := tfvalue.ObjectOf(raw)
	if err == nil {
		_, err = targetOf(mergeSSH(tfvalue.Object{"host": tftypes.NewValue(tftypes.String, "host")}, settings))
	}
	for _, mistaken := range slices.Sorted(maps.Keys(mistakenNames)) {
		if right := mistakenNames[mistaken]; settings.Get(mistaken) != nil && !settings.Has(right) {
			err = errors.Join(err, option.Errorf(mistaken, "is not a setting of ssh; use %s", right))
		}
	}
	addOptionError(&resp.Diagnostics, req.Path, err)
	if !slices.ContainsFunc(slices.Collect(maps.Keys(settings)), settings.Has) {
		resp.Diagnostics.AddAttributeWarning(req.Path, "ssh sets nothing",
			"Terraform drops a name that ssh does not have, so check the spelling. To use the provider's settings, leave ssh out or make it null.")
	}
}

var errNoHost = errors.New("ssh has no host, either here or in the provider block; " +
	"to work on the local machine, use a provider configuration that has no ssh")

// mergeSSH lays a resource's own settings over the defaults. What identifies
// the default host or bastion is not passed on to another.
func mergeSSH(defaults, own tfvalue.Object) tfvalue.Object {
	merged := tfvalue.Object{}
	maps.Copy(merged, defaults)
	for host, identifiers := range map[string][]string{"host": {"host_key", instanceID}, "bastion_host": {"bastion_host_key"}} {
		if defaults.Has(host) && own.Has(host) && !own[host].Equal(defaults[host]) {
			maps.DeleteFunc(merged, func(name string, _ tftypes.Value) bool { return slices.Contains(identifiers, name) })
		}
	}
	for name, value := range own {
		if own.Has(name) {
			merged[name] = value
		}
	}
	return merged
}

// targetOf leaves out the settings that are unknown.
func targetOf(settings tfvalue.Object) (target remote.Target, err error) {
	if !settings.Has("host") {
		return target, errNoHost
	}
	if !settings.Known("host") {
		settings = maps.Clone(settings)
		settings.Set("host", "unknown")
	}
	if err := settings.Decode(target.Options()); err != nil {
		return target, err
	}
	return target, target.Validate()
}
