package hclgen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

var setName = regexp.MustCompile(`^[a-z0-9]([-a-z0-9.]{0,61}[a-z0-9])?$`)

// leadingKeys come first in an object, as people write them. The rest are sorted.
var leadingKeys = []string{"apiVersion", "kind", "name", "namespace", "metadata"}

// ManifestOptions shapes the code for Kubernetes objects.
type ManifestOptions struct {
	// Name is the set's name. Only Manifest uses it.
	Name string
	// Namespace is for namespaced objects that declare none.
	Namespace string
	// ClusterScoped lists custom kinds that have no namespace. Only
	// KubernetesManifests uses it.
	ClusterScoped  []string
	Import         bool // also write import blocks, for what the cluster already has
	ProviderBlocks bool // also write required_providers
}

// Manifest returns an ensure_manifest resource that holds the objects as HCL
// values. An object with text that HCL would alter is written as escaped JSON.
func Manifest(objects []map[string]any, opts ManifestOptions) (code string, warnings []string, err error) {
	if !setName.MatchString(opts.Name) {
		return "", nil, fmt.Errorf(`name: %q cannot name a set; expected at most 63 lower-case letters, digits, "-" and "."`, opts.Name)
	}
	var native, escaped []any
	for _, object := range objects {
		warnings = append(warnings, secretWarning(object)...)
		text, err := json.Marshal(object)
		if err != nil {
			return "", nil, fmt.Errorf("%s: %w", describe(object), err)
		}
		// The JSON counts too: Terraform would join the n of \n to an accent after it.
		if _, err := emit.Value(object, 0); err == nil && emit.CheckText(string(text)) == nil {
			native = append(native, inReadingOrder(object))
			continue
		}
		escaped = append(escaped, asciiJSON(text))
		warnings = append(warnings, describe(object)+" is written as JSON text, because HCL cannot carry it exactly")
	}
	content, err := manifestContent(native, escaped)
	if err != nil {
		return "", nil, err
	}
	block := resourceBlock{resourceType: "ensure_manifest", label: emit.Label(opts.Name), args: emit.Object{{Key: "name", Value: opts.Name}}}
	id := opts.Name
	if opts.Namespace != "" {
		block.args, id = append(block.args, emit.Field{Key: "namespace", Value: opts.Namespace}), opts.Namespace+"/"+id
	}
	if opts.Import {
		block.importID = id
	}
	block.args = append(block.args, emit.Field{Key: "content", Value: content})
	code, err = block.write()
	if opts.ProviderBlocks {
		code = requiredProviders(ensureProvider) + "\n" + code
	}
	return code, warnings, err
}

// manifestContent returns an expression for a List of the native objects,
// followed by any objects that are JSON text already.
func manifestContent(native, escaped []any) (emit.Raw, error) {
	list := emit.Object{{Key: "apiVersion", Value: "v1"}, {Key: "kind", Value: "List"}, {Key: "items", Value: native}}
	if len(escaped) == 0 {
		return functionCall("jsonencode(", list, 1)
	}
	if len(native) > 0 {
		encoded, err := functionCall("jsonencode(", list, 2)
		if err != nil {
			return "", err
		}
		escaped = append([]any{encoded}, escaped...)
	}
	return functionCall(`join("\n", `, escaped, 1)
}

func functionCall(opening string, last any, depth int) (emit.Raw, error) {
	text, err := emit.Value(last, depth)
	return emit.Raw(opening + text + ")"), err
}

func asciiJSON(text []byte) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(string(text))) {
		if unit < utf8.RuneSelf {
			b.WriteRune(rune(unit))
		} else {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

func inReadingOrder(value any) any {
	switch value := value.(type) {
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = inReadingOrder(item)
		}
		return list
	case map[string]any:
		rank := func(key string) uint { return uint(slices.Index(leadingKeys, key)) } // -1 sorts last
		keys := slices.SortedFunc(maps.Keys(value), func(a, b string) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b)) })
		object := make(emit.Object, len(keys))
		for i, key := range keys {
			object[i] = emit.Field{Key: key, Value: inReadingOrder(value[key])}
		}
		return object
	}
	return value
}

// field returns the text at a path in an object, or "".
func field(value any, path ...string) string {
	for _, key := range path {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	text, _ := value.(string)
	return text
}

func describe(object map[string]any) string {
	return emit.Printable(field(object, "kind") + " " + field(object, "metadata", "name"))
}

func secretWarning(object map[string]any) []string {
	if field(object, "apiVersion") == "v1" && field(object, "kind") == "Secret" && (object["data"] != nil || object["stringData"] != nil) {
		return []string{"the code holds the values of " + describe(object) + ", and so will Terraform's state"}
	}
	return nil
}
