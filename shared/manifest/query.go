package manifest

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A Query names a live object, in any set or none, and what to wait for in it.
type Query struct {
	APIVersion, Kind, Name string
	// Namespace defaults to the context's, else to "default". A cluster-scoped kind ignores it.
	Namespace string
	// WaitFor lists what must all hold: "exists", "ready", "condition=TYPE",
	// "condition=TYPE=STATUS", a path that must have a value, or PATH=VALUE.
	// Without any, an object that does not exist is an error at once.
	WaitFor []string
	// Timeout bounds the waiting and retrying. Zero means [DefaultTimeout].
	Timeout time.Duration
}

// ErrNoObject is matched by the error of [Cluster.Get] when the object, or its kind, does not exist.
var ErrNoObject = errors.New("it does not exist")

// Options binds q's fields.
func (q *Query) Options() option.Set {
	return option.Set{
		{Name: "api_version", Field: &q.APIVersion, Required: true, Doc: "The object's `apiVersion`, such as `v1` or `apps/v1`."},
		{Name: "kind", Field: &q.Kind, Required: true, Doc: "The object's kind, such as `Service`."},
		{Name: "name", Field: &q.Name, Required: true, Doc: "The object's name."},
		{Name: "namespace", Field: &q.Namespace, Doc: "The object's namespace. The default is that of the context, else `default`."},
		{Name: "wait_for", Field: &q.WaitFor,
			Doc: "What must all hold before the object is read: `exists`, `ready`, `condition=TYPE`, `condition=TYPE=STATUS`, " +
				"the path of a field that must have a value, or `PATH=VALUE`. Without it, an object that does not exist is an error."},
		{Name: "timeout", Field: &q.Timeout, Doc: "How long to wait for that, and for a server that does not answer. The default is `5m`."},
	}
}

// Validate checks the query without a cluster.
func (q Query) Validate() error {
	_, err := parseExpectations(q.WaitFor)
	return errors.Join(q.object().check(), err)
}

func (q Query) object() Object {
	return Object{Content: map[string]any{"apiVersion": q.APIVersion, "kind": q.Kind, "metadata": map[string]any{"name": q.Name, "namespace": q.Namespace}}}
}

// Get returns a live object with its status, and without managedFields and the
// last-applied annotation, which repeats it. A Secret comes with its values.
func (c *Cluster) Get(ctx context.Context, query Query) (map[string]any, error) {
	if err := query.Validate(); err != nil {
		return nil, err
	}
	expectations, _ := parseExpectations(query.WaitFor)
	ctx, r := c.newRun(ctx, Set{SetID: SetID{Namespace: query.Namespace}, Timeout: query.Timeout})
	id := query.object().ID()

	var live *unstructured.Unstructured
	err := untilDone(ctx, r, []ID{id}, func(ID) (err error) {
		live, err = r.get(ctx, query.object())
		if errors.Is(err, ErrNoObject) && len(expectations) > 0 {
			return notYet{err}
		}
		if err != nil {
			return err
		}
		return meets(live, expectations)
	})[0]
	if err != nil {
		return nil, fmt.Errorf("%s: %w", id, err)
	}
	live.SetManagedFields(nil)
	unstructured.RemoveNestedField(live.Object, "metadata", "annotations", owners.LastApplied)
	return live.Object, nil
}

func (r *run) get(ctx context.Context, object Object) (*unstructured.Unstructured, error) {
	mapping, err := r.mapper.Mapping(ctx, object.kind())
	if missing, ok := errors.AsType[*kubeapi.NotServedError](err); ok && (missing.Similar == "" || object.ID().isCustom()) {
		r.mapper.Refresh(object.kind().GroupVersion()) // An operator may yet register it.
		return nil, fmt.Errorf("%w: %w", ErrNoObject, err)
	}
	if err != nil {
		return nil, err
	}
	namespace := r.namespaceFor(object.ID(), mapping)
	live, err := r.client.Objects(mapping, namespace).Get(ctx, object.ID().Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err) && namespace != "":
		return nil, fmt.Errorf("%w in the namespace %s", ErrNoObject, namespace)
	case apierrors.IsNotFound(err):
		return nil, ErrNoObject
	}
	return live, err
}

// Field returns the one value that an object has at a path, which is written as in a [FieldChange].
func Field(object map[string]any, path string) (any, error) {
	parsed, err := fields.ParsePath(path)
	if err != nil {
		return nil, fmt.Errorf("the path %q: %w", path, err)
	}
	switch values := parsed.Select(object); len(values) {
	case 0:
		return nil, fmt.Errorf("the object has no field %s", path)
	case 1:
		return values[0], nil
	default:
		return nil, fmt.Errorf("%s matches %d values; name one item, as in [0] or [name=web]", path, len(values))
	}
}
