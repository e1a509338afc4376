package hostcmd

import (
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
)

func TestAnEditOnManyHostsIsDatedByItsSpan(t *testing.T) {
	first := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	last := first.Add(time.Hour)
	got := describeDiff(drift.Diff{Path: "/f", Edited: last, Text: "(no text was kept)\n"}, []time.Time{last, {}, first})
	if want := "/f: edited between 2030-01-02T03:04:05Z and 2030-01-02T04:04:05Z\n/f: (no text was kept)\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
