package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"pgregory.net/rapid"
)

func blockRanges(body *hclsyntax.Body) (ranges []hcl.Range) {
	for _, block := range body.Blocks {
		ranges = append(ranges, block.Range())
	}
	return ranges
}

func TestPiecesGiveTheBlocksOfTheWholeFile(t *testing.T) {
	padding := strings.Repeat("x", pieceSize/2)
	blocks := rapid.SampledFrom([]string{
		"variable \"a\" {\n  default = \"é%s\"\n}\n\n",
		"output \"b\" {\n  value = 1 # %s\n}\n\n",
		"locals {\n  text = <<E\n%s\n}\n\nvariable \"inside\" {\n}\n\nE\n}\n\n",
		"/* %s\n}\n\nvariable \"inside\" {\n}\n\n*/\n",
		"locals {\nmap = { # %s\n}\n\n}\n\n",
	})
	split := 0
	rapid.Check(t, func(t *rapid.T) {
		var text string
		for _, block := range rapid.SliceOfN(blocks, 3, 8).Draw(t, "blocks") {
			text += fmt.Sprintf(block, padding)
		}
		src := []byte(strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")))
		pieces, ok := parseInPieces("f.tf", src)
		if !ok {
			return
		}
		split++
		whole, diags := parseNative("f.tf", src, hcl.InitialPos)
		if diff := cmp.Diff(blockRanges(whole), blockRanges(pieces)); diags.HasErrors() || diff != "" {
			t.Fatalf("%v\n%s", diags, diff)
		}
	})
	if split == 0 {
		t.Error("no file was parsed in pieces")
	}
}
