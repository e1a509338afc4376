package wire

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
)

func cross[T any](t *testing.T, sent T) (got T) {
	t.Helper()
	body, err := rpc.Marshal(sent)
	if err == nil {
		err = rpc.Unmarshal(body, &got)
	}
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestEveryOptionOfEveryKindCrosses(t *testing.T) {
	for _, name := range append(kind.Names(), "ini") {
		spec := kind.New(name)
		for _, o := range spec.Options() {
			switch field := o.Field.(type) {
			case **string:
				*field = new("")
			case **bool:
				*field = new(false)
			case *bool:
				*field = true
			case *[]string:
				*field = []string{o.Name, "\xff"}
			case *map[string]any:
				*field = map[string]any{"a": []any{json.Number("12345678901234567890.10"), "1", "\xff", true, nil, 0.5, map[string]any{}}}
			case *map[string]string:
				*field = map[string]string{o.Name: "\xff"}
			case *time.Duration:
				*field = time.Second
			case *any:
				*field = []any{json.Number("1.50"), "1", false}
			case option.Decoder:
				if err := field.DecodeOption("0644"); err != nil {
					t.Fatal(err)
				}
			default:
				reflect.ValueOf(field).Elem().SetString(o.Name + "\xff")
			}
		}
		if diff := cmp.Diff(spec, cross(t, Spec{spec}).Spec); diff != "" {
			t.Errorf("%s (-sent +got):\n%s", name, diff)
		}
	}
}

func TestEmptyDiffersFromUnset(t *testing.T) {
	for _, value := range [][]byte{nil, {}} {
		if got := cross(t, engine.Observation{Value: value}).Value; (got == nil) != (value == nil) {
			t.Errorf("%#v arrived as %#v", value, got)
		}
	}
	if record := cross(t, engine.Config{Record: new(false)}).Record; record == nil || *record {
		t.Errorf("record = false arrived as %v", record)
	}
}

func TestAFieldOfAnotherBuildIsRefused(t *testing.T) {
	body, _ := rpc.Marshal(map[string]bool{"newer": true})
	if err := rpc.Unmarshal(body, &engine.Request{}); err == nil {
		t.Error("the field was dropped")
	}
}
