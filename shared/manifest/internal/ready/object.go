package ready

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// object reads fields, giving the zero value for one that is absent or of another type.
type object struct {
	*unstructured.Unstructured
	hide func(string) string
}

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

// Require returns why a condition does not have the wanted status for the object's present generation.
func Require(live *unstructured.Unstructured, conditionType, wanted string, hide func(string) string) Status {
	switch c := (object{live, hide}).condition(conditionType); {
	case c.stale:
		return pending("%s is about an earlier version of it", conditionType)
	case !strings.EqualFold(c.status, wanted):
		return Status{Reason: c.String()}
	}
	return Status{}
}

func (o object) require(conditionType string) Status {
	return Require(o.Unstructured, conditionType, "True", o.hide)
}

// specWrittenSince reports whether a client wrote the spec at or after a time, which is not zero.
func (o object) specWrittenSince(moment time.Time) bool {
	return !moment.IsZero() && slices.ContainsFunc(o.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Subresource == "" && entry.Time != nil && !entry.Time.Time.Before(moment) &&
			entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:spec"`))
	})
}

type condition struct {
	name, status, reason, message string
	updated                       time.Time
	// stale means that it describes an earlier generation of the object.
	stale bool
}

func (o object) condition(conditionType string) condition {
	for _, item := range o.list("status", "conditions") {
		entry, _ := item.(map[string]any)
		c := object{Unstructured: &unstructured.Unstructured{Object: entry}}
		if c.text("type") != conditionType {
			continue
		}
		updated, _ := time.Parse(time.RFC3339, c.text("lastUpdateTime")) // Zero if there is none.
		seen := c.number("observedGeneration")
		return condition{
			name: conditionType, status: c.text("status"), reason: c.text("reason"), message: o.hide(c.text("message")),
			updated: updated, stale: seen != 0 && seen < o.GetGeneration(),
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
