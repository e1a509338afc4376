package model_test

import (
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

func TestHint(t *testing.T) {
	known := []string{"f", "web", "web01.example.com", "databases"}
	for typed, want := range map[string]string{
		"database": " (did you mean databases?)",
		"webs":     " (did you mean web?)",
		"web01":    " (did you mean web01.example.com?)",
		"F":        " (did you mean f?)",
		"y":        "",
		"proxy":    "",
	} {
		if got := model.Hint(typed, known); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}
