package hclgen

import (
	"fmt"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

// resourceBlock is a resource and, if it has an importID or importAttributes, the
// block that imports it.
type resourceBlock struct {
	resourceType, label string
	args                emit.Object
	importID            string
	importAttributes    emit.Object
}

func (r resourceBlock) write() (string, error) {
	var b strings.Builder
	id := emit.Quote(r.importID)
	if r.importAttributes != nil {
		attributes, err := emit.Value(r.importAttributes, 1)
		if err != nil {
			return "", err
		}
		id = "jsonencode(" + attributes + ")"
	}
	if r.importID != "" || r.importAttributes != nil {
		fmt.Fprintf(&b, "import {\nto = %s.%s\nid = %s\n}\n\n", r.resourceType, r.label, id)
	}
	fmt.Fprintf(&b, "resource %q %q {\n", r.resourceType, r.label)
	for _, arg := range r.args {
		text, err := emit.Value(arg.Value, 1)
		if err != nil {
			return "", fmt.Errorf("%s: %w", arg.Key, err)
		}
		if strings.Contains(text, "\n") && len(r.args) > 1 {
			b.WriteByte('\n')
		}
		fmt.Fprintf(&b, "%s = %s\n", arg.Key, text)
	}
	return emit.Format(b.String()+"}\n", 0), nil
}
