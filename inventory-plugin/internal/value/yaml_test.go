package value_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

func TestAnyTextReadsBackAsItself(t *testing.T) {
	piece := rapid.SampledFrom([]string{" ", "\n", "\t", ":", "#", "-", "'", `"`, `\`, "é", "\u2028", "\u0085", "😀", "yes", "0644", "<<", "{{", "?", strings.Repeat("w", 45)})
	text := rapid.Map(rapid.SliceOfN(piece, 0, 12), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		inner, want := &value.Map{}, &value.Map{}
		inner.Add(text.Draw(t, "key"), &value.List{text.Draw(t, "item"), value.Unsafe(text.Draw(t, "unsafe"))})
		want.Add(text.Draw(t, "top"), inner)
		var dumped bytes.Buffer
		if err := value.DumpYAML(&dumped, want); err != nil {
			t.Fatal(err)
		}
		for _, written := range [][]byte{dumped.Bytes(), value.TidyYAML(want)} {
			got, err := (&document.Loader{Notes: &model.Notes{}}).Parse(written, model.Origin{})
			if err != nil || !value.Equal(got, want) {
				t.Fatalf("%s\nreads as %s, %v", written, value.Brief(got), err)
			}
		}
	})
}

func TestALongDocumentIsWrittenWhileItIsBuilt(t *testing.T) {
	var got, want bytes.Buffer
	writtenBeforeLast := 0
	shared, top, whole := &value.List{strings.Repeat("long text ", 20)}, &value.Map{}, &value.Map{}
	for i := range 1000 {
		vars := &value.Map{}
		vars.Add("own", strings.Repeat("folded text ", 20))
		vars.Add("shared", shared)
		whole.Add(fmt.Sprint("h", i), vars)
		top.Add(fmt.Sprint("h", i), value.Deferred(func() *value.Map {
			writtenBeforeLast = got.Len()
			return vars
		}))
	}
	if err := errors.Join(value.DumpYAML(&got, top), value.DumpYAML(&want, whole)); err != nil {
		t.Fatal(err)
	}
	if got.String() != want.String() || strings.Count(got.String(), "*id001") != 999 {
		t.Errorf("deferred mappings give other text:\n%.500s", &got)
	}
	if writtenBeforeLast < got.Len()/2 {
		t.Errorf("only %d of %d bytes were written before the last host was built", writtenBeforeLast, got.Len())
	}
	_, closed := io.Pipe()
	if err := errors.Join(closed.Close(), value.DumpYAML(closed, top)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v; want the writer's error", err)
	}
}
