package yamlout_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/yamlout"
)

func TestAnyTextReadsBackAsItself(t *testing.T) {
	piece := rapid.SampledFrom([]string{" ", "\n", "\t", ":", "#", "-", "'", `"`, `\`, "é", "\u2028", "\u0085", "😀", "yes", "0644", "<<", "{{", "?", strings.Repeat("w", 45)})
	text := rapid.Map(rapid.SliceOfN(piece, 0, 12), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		inner, want := &value.Map{}, &value.Map{}
		inner.Add(text.Draw(t, "key"), &value.List{text.Draw(t, "item"), value.Unsafe(text.Draw(t, "unsafe"))})
		want.Add(text.Draw(t, "top"), inner)
		for _, written := range [][]byte{yamlout.Dump(want), yamlout.Tidy(want)} {
			got, err := (&document.Loader{Notes: &model.Notes{}}).Parse(written, model.Origin{})
			if err != nil || !value.Equal(got, want) {
				t.Fatalf("%s\nreads as %s, %v", written, value.Brief(got), err)
			}
		}
	})
}
