package option_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

func TestSplitTakesOnlyJoinsApart(t *testing.T) {
	a, b := errors.New("a"), errors.New("b")
	sentence := fmt.Errorf("%w: %w", a, b)
	if got, want := option.Split(errors.Join(a, errors.Join(b, sentence))), []error{a, b, sentence}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := option.Split(nil); got != nil {
		t.Errorf("nil gave %q", got)
	}
}
