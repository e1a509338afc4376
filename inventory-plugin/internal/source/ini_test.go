package source_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/source"
)

func parseINI(text string) (*model.Inventory, error) {
	inv := model.New()
	if err := source.ParseINI(inv, text, model.Origin{File: "hosts"}); err != nil {
		return nil, err
	}
	return inv, inv.Finish()
}

func TestLimits(t *testing.T) {
	var downwards, upwards string
	for i := range 600 {
		link := fmt.Sprintf("[g%d:children]\ng%d\n[g%[2]d]\n", i, i+1)
		downwards, upwards = downwards+link, link+upwards
	}
	for text, want := range map[string]string{
		"h[0:99999999999]":             "more than 100000 hosts",
		"h[0:99999999999999999999999]": "more than 100000 hosts",
		"h[0:999][0:999]":              "more than 100000 hosts",
		strings.Repeat("[a:a]x", 999):  "longer than 1024 bytes",
		downwards:                      "nested more than 500 deep",
		upwards:                        "nested more than 500 deep",
		"# caf\xe9\nh x=caf\xe9":       "hosts:2: the line is not UTF-8",
		"all":                          "cannot be named all",
		"[_meta]":                      "cannot be named _meta",
	} {
		if _, err := parseINI(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestAnErrorQuotesNoValue(t *testing.T) {
	for _, text := range []string{"h password=hunter2 hunter2", "h password='hunter2", "[all:vars]\nhunter2", "[all:vars]\np={['hunter2']}"} {
		if _, err := parseINI(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzParseINI(f *testing.F) {
	f.Add("h[1:2]:22 a='b c' d=[1] # e\n[g]\n[::1]:2\n[g:vars]\nx = {1: 2}\n[p:children]\ng\n")
	located := regexp.MustCompile(`^hosts:\d+: `)
	f.Fuzz(func(t *testing.T, text string) {
		inv, err := parseINI(text)
		if err != nil {
			if !located.MatchString(err.Error()) {
				t.Fatalf("the error has no line: %v", err)
			}
			return
		}
		for _, group := range inv.Groups {
			for _, parent := range group.Parents {
				if parent.Depth >= group.Depth {
					t.Fatalf("%s is no deeper than its parent %s", group.Name, parent.Name)
				}
			}
		}
		if len(inv.Ungrouped.Parents) == 1 && len(inv.All.Members()) != len(inv.Hosts) {
			t.Fatal("a host is not in all")
		}
	})
}
