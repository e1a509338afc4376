package hclgen

import (
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

// Encode returns an HCL expression that evaluates to exactly value, which is
// built of nil, bool, string, int, int64, uint64, float64, json.Number,
// *big.Int, *big.Float, []any and map[string]any. Keys are sorted.
//
// The expression can stand anywhere: it ends in a newline only when it is a
// heredoc, which needs one. Infinity, NaN, and text that Terraform would alter
// (invalid UTF-8, or not in Unicode normal form C) are errors.
func Encode(value any) (string, error) {
	text, err := emit.Value(value, 0)
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(text, "<<") {
		return text + "\n", nil
	}
	return emit.FormatExpression(text), nil
}
