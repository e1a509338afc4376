package kubeapi

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// NotServedError says that the server answered, and has no such kind. Any
// other error from a Mapper leaves that question open.
type NotServedError struct {
	Kind schema.GroupVersionKind
	// Similar is a kind of the same group and version with nearly that name, if any.
	Similar string
}

func (e *NotServedError) Error() string {
	text := fmt.Sprintf("the cluster has no kind %s in %s", e.Kind.Kind, e.Kind.GroupVersion())
	if e.Similar != "" {
		return text + "; did you mean " + e.Similar + "?"
	}
	return text + "; check the apiVersion, or add its CustomResourceDefinition to the manifest"
}

// A Mapper maps kinds to resources. It asks the server once about each group
// and version, and only about those that are used. It is safe for concurrent use.
type Mapper struct {
	client   *Client
	mu       sync.Mutex
	versions map[schema.GroupVersion]func() (*served, error)
}

type served struct {
	mapper *meta.DefaultRESTMapper
	kinds  []string
}

// NewMapper returns a mapper that knows nothing yet.
func (c *Client) NewMapper() *Mapper {
	return &Mapper{client: c, versions: map[schema.GroupVersion]func() (*served, error){}}
}

// Refresh forgets what the server said about a group and version.
func (m *Mapper) Refresh(version schema.GroupVersion) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.versions, version)
}

// Mapping returns the resource that serves a kind in exactly that version.
func (m *Mapper) Mapping(ctx context.Context, kind schema.GroupVersionKind) (*meta.RESTMapping, error) {
	version := kind.GroupVersion()
	m.mu.Lock()
	discover, ok := m.versions[version]
	if !ok {
		discover = sync.OnceValues(func() (*served, error) { return m.discover(ctx, version) })
		m.versions[version] = discover
	}
	m.mu.Unlock()

	found, err := discover()
	if err != nil {
		return nil, fmt.Errorf("the API %s is unavailable: %w", version, err)
	}
	if mapping, err := found.mapper.RESTMapping(kind.GroupKind(), kind.Version); err == nil {
		return mapping, nil
	}
	return nil, &NotServedError{Kind: kind, Similar: option.Suggest(kind.Kind, found.kinds)}
}

// AnyVersion is Mapping with a fallback to the group's other versions, which
// finds an object whose version was retired since it was applied.
func (m *Mapper) AnyVersion(ctx context.Context, kind schema.GroupVersionKind) (*meta.RESTMapping, error) {
	mapping, err := m.Mapping(ctx, kind)
	if !IsNotServed(err) || kind.Group == "" {
		return mapping, err
	}
	var group metav1.APIGroup
	if err := m.get(ctx, "/apis/"+kind.Group, &group); err != nil {
		return nil, fmt.Errorf("the API group %s is unavailable: %w", kind.Group, err)
	}
	for _, version := range group.Versions {
		if mapping, err := m.Mapping(ctx, kind.GroupKind().WithVersion(version.Version)); !IsNotServed(err) {
			return mapping, err
		}
	}
	return nil, err
}

func (m *Mapper) discover(ctx context.Context, version schema.GroupVersion) (*served, error) {
	path := "/apis/" + version.String()
	if version.Group == "" {
		path = "/api/" + version.Version
	}
	var list metav1.APIResourceList
	if err := m.get(ctx, path, &list); err != nil {
		return nil, err
	}
	found := &served{mapper: meta.NewDefaultRESTMapper(nil)}
	for _, resource := range list.APIResources {
		if strings.Contains(resource.Name, "/") {
			continue
		}
		scope := meta.RESTScopeRoot
		if resource.Namespaced {
			scope = meta.RESTScopeNamespace
		}
		plural := version.WithResource(resource.Name)
		found.mapper.AddSpecific(version.WithKind(resource.Kind), plural, plural, scope)
		found.kinds = append(found.kinds, resource.Kind)
	}
	return found, nil
}

// get leaves into untouched when the server has no such path.
func (m *Mapper) get(ctx context.Context, path string, into any) error {
	body, err := m.client.raw.Get().AbsPath(path).DoRaw(ctx)
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}
