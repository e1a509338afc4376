package model_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/source"
)

func inventory(t testing.TB, text string) *model.Inventory {
	inv := model.New()
	if err := errors.Join(source.ParseINI(inv, text, model.Origin{}), inv.Finish()); err != nil {
		t.Fatal(err)
	}
	return inv
}

const hosts = "[web]\nw[1:3]\n[db]\nd1\nw1\n::1"

var patternCases = map[string]string{
	"web": "w1 w2 w3", "db:web": "d1 w1 ::1 w2 w3", "!w1,web": "w2 w3", "web:&db": "w1", "web[1:2]": "w2 w3", "web[-1]": "w3",
	"w[!1]": "w2 w3", `~w(?!1)\d`: "w2 w3", "::1": "::1", "!web": "d1 ::1", "nope": "",
}

func TestSelect(t *testing.T) {
	inv := inventory(t, hosts)
	for text, want := range patternCases {
		s, err := model.Select(inv, model.SplitPattern(text))
		if got := strings.Join(model.HostNames(s.Hosts), " "); err != nil || got != want {
			t.Errorf("%s gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestARunawayRegexpIsStopped(t *testing.T) {
	if _, err := model.Select(inventory(t, strings.Repeat("a", 60)+"-"), []string{`~(a+)+\1$`}); err == nil {
		t.Error("no error")
	}
}

func FuzzATermExcludesWhatItSelects(f *testing.F) {
	for text := range patternCases {
		f.Add(text)
	}
	inv := inventory(f, hosts)
	f.Fuzz(func(t *testing.T, text string) {
		for _, term := range model.SplitPattern(text) {
			s, err := model.Select(inv, []string{term, "!" + term})
			if err == nil && !strings.ContainsAny(term[:1], "!&") && len(s.Hosts) > 0 {
				t.Errorf("%q leaves %v", term, model.HostNames(s.Hosts))
			}
		}
	})
}
