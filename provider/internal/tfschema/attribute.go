// Package tfschema turns options into the attributes of a schema.
package tfschema

import (
	"reflect"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Traits are what Terraform knows of an attribute, and an option does not say.
type Traits struct{ Computed, Sensitive, WriteOnly bool }

// Attribute returns the attribute for an option, typed by its field. A field
// that takes more than one shape gives a dynamic attribute. The result fits the
// schema of a provider, a data source or an ephemeral resource too.
func Attribute(o option.Option, t Traits) schema.Attribute {
	field := reflect.TypeOf(o.Field)
	for field.Kind() == reflect.Pointer {
		field = field.Elem()
	}
	switch zero := reflect.Zero(field); {
	case field.Kind() == reflect.Bool:
		return schema.BoolAttribute{MarkdownDescription: o.Doc,
			Required: o.Required, Optional: !o.Required, Computed: t.Computed, Sensitive: t.Sensitive, WriteOnly: t.WriteOnly}
	case field.Kind() == reflect.String || field == reflect.TypeFor[time.Duration]():
		return schema.StringAttribute{MarkdownDescription: o.Doc,
			Required: o.Required, Optional: !o.Required, Computed: t.Computed, Sensitive: t.Sensitive, WriteOnly: t.WriteOnly}
	case zero.CanInt() || zero.CanUint():
		return schema.Int64Attribute{MarkdownDescription: o.Doc,
			Required: o.Required, Optional: !o.Required, Computed: t.Computed, Sensitive: t.Sensitive, WriteOnly: t.WriteOnly}
	case field == reflect.TypeFor[[]string]():
		return schema.ListAttribute{MarkdownDescription: o.Doc, ElementType: types.StringType,
			Required: o.Required, Optional: !o.Required, Computed: t.Computed, Sensitive: t.Sensitive, WriteOnly: t.WriteOnly}
	case field == reflect.TypeFor[map[string]string]():
		return schema.MapAttribute{MarkdownDescription: o.Doc, ElementType: types.StringType,
			Required: o.Required, Optional: !o.Required, Computed: t.Computed, Sensitive: t.Sensitive, WriteOnly: t.WriteOnly}
	}
	return schema.DynamicAttribute{MarkdownDescription: o.Doc,
		Required: o.Required, Optional: !o.Required, Computed: t.Computed, Sensitive: t.Sensitive, WriteOnly: t.WriteOnly}
}

// Add puts an attribute for each option into a schema's attributes, and marks
// the named ones sensitive. A is the Attribute type of any schema package.
func Add[A any](attributes map[string]A, options option.Set, sensitive ...string) {
	for _, o := range options {
		attributes[o.Name] = Attribute(o, Traits{Sensitive: slices.Contains(sensitive, o.Name)}).(A)
	}
}
