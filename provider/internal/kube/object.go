package kube

import (
	"context"
	"encoding/base64"
	"fmt"
	"math/big"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// objectSource is the data source ensure_object.
type objectSource struct{ connection *connection }

var _ datasource.DataSource = objectSource{}

func (objectSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_object"
}

func (objectSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Reads a live Kubernetes object, such as a Service for its address, and can wait for a field or a condition. " +
			"Terraform stores what it reads in its state, a Secret's values included.",
		Attributes: map[string]schema.Attribute{
			"object": schema.DynamicAttribute{Computed: true,
				MarkdownDescription: "The object with its status. A Secret's `data` is left out, since plans show this attribute."},
			"secret_data": schema.MapAttribute{Computed: true, Sensitive: true, ElementType: types.StringType,
				MarkdownDescription: "A Secret's values, decoded. One that is not UTF-8 text is only in `secret_data_base64`."},
			"secret_data_base64": schema.MapAttribute{Computed: true, Sensitive: true, ElementType: types.StringType,
				MarkdownDescription: "A Secret's values in base64, as the server has them."},
		},
	}
	tfschema.Add(resp.Schema.Attributes, new(manifest.Query).Options())
}

func (s objectSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var query manifest.Query
	object, err := s.get(ctx, tfvalue.ObjectOf(req.Config.Raw), &query)
	if err != nil {
		resp.Diagnostics.AddError(fmt.Sprintf("Cannot read the %s %s", query.Kind, query.Name), err.Error())
		return
	}
	if object["apiVersion"] == "v1" && object["kind"] == "Secret" {
		encoded, decoded := map[string]string{}, map[string]string{}
		data, _ := object["data"].(map[string]any)
		for key, value := range data {
			encoded[key], _ = value.(string)
			if plain, err := base64.StdEncoding.DecodeString(encoded[key]); err == nil && utf8.Valid(plain) {
				decoded[key] = string(plain)
			}
		}
		delete(object, "data")
		if metadata, ok := object["metadata"].(map[string]any); ok {
			annotations, _ := metadata["annotations"].(map[string]any)
			delete(annotations, "kapp.k14s.io/original") // It repeats the values.
		}
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("secret_data"), decoded)...)
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("secret_data_base64"), encoded)...)
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("object"), types.DynamicValue(terraformValue(ctx, object)))...)
}

func (s objectSource) get(ctx context.Context, config tfvalue.Object, query *manifest.Query) (map[string]any, error) {
	if err := config.Decode(query.Options()); err != nil {
		return nil, err
	}
	if config.Get("namespace") == "" {
		return nil, option.Errorf("namespace", "is empty; leave it out to use the default")
	}
	if !s.connection.known {
		return nil, fmt.Errorf("%w; make this data source depend on the resource that gives them", errUnknownCluster)
	}
	cluster, err := s.connection.cluster()
	if err != nil {
		return nil, err
	}
	return cluster.Get(ctx, *query)
}

// terraformValue converts as jsondecode would.
func terraformValue(ctx context.Context, value any) attr.Value {
	switch value := value.(type) {
	case map[string]any:
		values, valueTypes := map[string]attr.Value{}, map[string]attr.Type{}
		for key, child := range value {
			values[key] = terraformValue(ctx, child)
			valueTypes[key] = values[key].Type(ctx)
		}
		return types.ObjectValueMust(valueTypes, values)
	case []any:
		values, valueTypes := make([]attr.Value, len(value)), make([]attr.Type, len(value))
		for i, child := range value {
			values[i] = terraformValue(ctx, child)
			valueTypes[i] = values[i].Type(ctx)
		}
		return types.TupleValueMust(valueTypes, values)
	case string:
		return types.StringValue(value)
	case bool:
		return types.BoolValue(value)
	case int64, float64:
		// Through decimal text, so that 1.1 equals the 1.1 of a configuration.
		number, _, _ := big.ParseFloat(fmt.Sprint(value), 10, 512, big.ToNearestEven)
		return types.NumberValue(number)
	}
	return types.StringNull()
}
