package hclgen

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
)

// SoleCall returns the label of the module call in a file that holds no more
// than Call writes: one module block, and outputs named after it. It returns ""
// for a file with no block, and for any other file an error that quotes no value.
func SoleCall(path string, text []byte) (string, error) {
	body, err := config.Sources{}.Parse(path, text)
	native, ok := body.(*hclsyntax.Body)
	if err != nil || !ok || len(native.Attributes) > 0 {
		return "", fmt.Errorf("%s is not valid Terraform code", path)
	}
	var name string
	for _, block := range native.Blocks {
		label := strings.Join(block.Labels, ".")
		switch {
		case block.Type == "module" && name == "":
			name = label
		case block.Type != "output" || name == "" || !strings.HasPrefix(label, name+"_"):
			return "", fmt.Errorf("%s:%d: %s is not part of one module call", path, block.TypeRange.Start.Line, strings.TrimSpace(block.Type+" "+label))
		}
	}
	return name, nil
}
