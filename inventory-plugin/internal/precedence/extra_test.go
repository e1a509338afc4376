package precedence

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

func FuzzAQuotedExtraVarKeepsItsText(f *testing.F) {
	for _, seed := range []string{"a b", "{{ x | y }}", "a=b", `\"`, "{% a", "it's"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		vars, err := parsePairs(`a="`+text+`" b=1`, model.Origin{})
		if strings.ContainsAny(text, `"\`) || !utf8.ValidString(text) {
			return // These mean something, so they must only be survived.
		}
		if err != nil || len(vars) != 2 || vars[0].Value != text {
			t.Errorf("%q gives %v, %v", text, vars, err)
		}
	})
}
