package kubeapi

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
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
	mapper          *meta.DefaultRESTMapper
	kinds, listable []string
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
	found, err := m.served(ctx, version)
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
	group, groupErr := m.group(ctx, kind.Group)
	if groupErr != nil {
		return nil, fmt.Errorf("the API group %s is unavailable: %w", kind.Group, groupErr)
	}
	for _, version := range group.Versions {
		if mapping, err := m.Mapping(ctx, kind.GroupKind().WithVersion(version.Version)); !IsNotServed(err) {
			return mapping, err
		}
	}
	return nil, err
}

// Listable returns the preferred version of every kind whose objects can be listed
// and deleted. complete is false if some group did not answer.
func (m *Mapper) Listable(ctx context.Context) (kinds []*meta.RESTMapping, complete bool) {
	groups, err := m.groups(ctx)
	complete = err == nil
	versions := []schema.GroupVersion{{Version: "v1"}}
	for _, group := range groups { // Each lists its preferred version first.
		for _, version := range group.Versions {
			versions = append(versions, schema.GroupVersion{Group: group.Name, Version: version.Version})
		}
	}
	var asking sync.WaitGroup
	for _, version := range versions {
		asking.Go(func() { _, _ = m.served(ctx, version) }) // The answers are kept.
	}
	asking.Wait()

	seen := map[schema.GroupKind]bool{}
	for _, version := range versions {
		found, err := m.served(ctx, version)
		if err != nil {
			complete = false
			continue
		}
		for _, name := range found.listable {
			kind := version.WithKind(name).GroupKind()
			if mapping, err := found.mapper.RESTMapping(kind, version.Version); err == nil && !seen[kind] {
				kinds, seen[kind] = append(kinds, mapping), true
			}
		}
	}
	return kinds, complete
}

func (m *Mapper) served(ctx context.Context, version schema.GroupVersion) (*served, error) {
	m.mu.Lock()
	discover, ok := m.versions[version]
	if !ok {
		discover = sync.OnceValues(func() (*served, error) { return m.discover(ctx, version) })
		m.versions[version] = discover
	}
	m.mu.Unlock()
	return discover()
}

func (m *Mapper) discover(ctx context.Context, version schema.GroupVersion) (*served, error) {
	path := "/apis/" + version.String()
	if version.Group == "" {
		path = "/api/" + version.Version
	}
	var list metav1.APIResourceList
	err := m.get(ctx, path, "APIResourceList", &list)
	if IsMissingPath(err) && m.lacks(ctx, version) {
		err = nil
	}
	if err != nil {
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
		if slices.Contains(resource.Verbs, "list") && slices.Contains(resource.Verbs, "delete") {
			found.listable = append(found.listable, resource.Kind)
		}
	}
	return found, nil
}

// lacks confirms a 404, which a gateway may have given, by the server's list of groups.
func (m *Mapper) lacks(ctx context.Context, version schema.GroupVersion) bool {
	if version.Group == "" {
		return version.Version != "v1"
	}
	group, err := m.group(ctx, version.Group)
	return err == nil && !slices.ContainsFunc(group.Versions, func(v metav1.GroupVersionForDiscovery) bool { return v.Version == version.Version })
}

// group returns one without versions if the server has none of that name.
func (m *Mapper) group(ctx context.Context, name string) (metav1.APIGroup, error) {
	groups, err := m.groups(ctx)
	if i := slices.IndexFunc(groups, func(group metav1.APIGroup) bool { return group.Name == name }); i >= 0 {
		return groups[i], nil
	}
	return metav1.APIGroup{}, err
}

func (m *Mapper) groups(ctx context.Context) ([]metav1.APIGroup, error) {
	var list metav1.APIGroupList
	err := m.get(ctx, "/apis", "APIGroupList", &list)
	return list.Groups, err
}

func (m *Mapper) get(ctx context.Context, path, kind string, into runtime.Object) error {
	body, err := m.client.raw.Get().AbsPath(path).DoRaw(ctx)
	if err != nil {
		return err
	}
	if json.Unmarshal(body, into) != nil || into.GetObjectKind().GroupVersionKind().Kind != kind {
		return fmt.Errorf("the answer for %s is no %s, so it is not from a Kubernetes API server", path, kind)
	}
	return nil
}
