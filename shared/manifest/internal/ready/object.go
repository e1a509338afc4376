package ready

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// object reads fields, giving the zero value for one that is absent or of another type.
type object struct{ *unstructured.Unstructured }

func field[T any](o object, path []string) T {
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, path...)
	typed, _ := value.(T)
	return typed
}

func (o object) number(path ...string) int64 { return field[int64](o, path) }
func (o object) text(path ...string) string  { return field[string](o, path) }
func (o object) list(path ...string) []any   { return field[[]any](o, path) }
func (o object) replicas() int64             { return o.number("spec", "replicas") }

func (o object) count(statusField string, wanted int64, what string) Status {
	if have := o.number("status", statusField); have < wanted {
		return pending("%d of %d %s", have, wanted, what)
	}
	return Status{}
}

func (o object) require(conditionType string) Status {
	if c := o.condition(conditionType); c.status != "True" {
		return Status{Reason: c.String()}
	}
	return Status{}
}

type condition struct{ name, status, reason, message string }

func (o object) condition(conditionType string) condition {
	for _, item := range o.list("status", "conditions") {
		entry, _ := item.(map[string]any)
		if c := (object{&unstructured.Unstructured{Object: entry}}); c.text("type") == conditionType {
			return condition{conditionType, c.text("status"), c.text("reason"), c.text("message")}
		}
	}
	return condition{name: conditionType}
}

func (c condition) String() string {
	text := c.name + " is " + cmp.Or(c.status, "not reported")
	if detail := cmp.Or(c.message, c.reason); detail != "" {
		text += " (" + detail + ")"
	}
	return text
}
