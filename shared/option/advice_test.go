package option_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

func TestEachFrontSpellsAdviceItsOwnWay(t *testing.T) {
	flags := option.Spelling(func(name, value string) string {
		if name == "record" {
			return ""
		}
		return strings.TrimSuffix("--"+name+"="+value, "=")
	})
	err := errors.Join(
		fmt.Errorf("the file %q: %w", "set match", option.Advice("{set match=exact}, {key} or {record=false}")),
		&option.Error{Option: "backrefs", Err: option.Advice("needs {regexp}")},
	)
	if got, want := err.Error(), "the file \"set match\": set match = \"exact\", key or record = false\noption \"backrefs\": needs regexp"; got != want {
		t.Errorf("plain:\n%s\nwant:\n%s", got, want)
	}
	if got, want := flags.Explain(err), "the file \"set match\": use --match=exact, --key or record = false\n--backrefs: needs --regexp"; got != want {
		t.Errorf("as flags:\n%s\nwant:\n%s", got, want)
	}
	if got := flags.Text("anyone may read it; set mode", "it; set {mode}"); got != "anyone may read it; set --mode" {
		t.Errorf("a warning: %s", got)
	}
}
