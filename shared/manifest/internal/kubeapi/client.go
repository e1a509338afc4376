// Package kubeapi is the small part of a Kubernetes client that an applier
// needs. It stands in for client-go's discovery and restmapper packages, which
// link every built-in API type and report a group that is down as absent.
package kubeapi

import (
	"context"
	"net/http"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

// A Client talks to one API server. It is safe for concurrent use.
type Client struct {
	dynamic.Interface
	metadata metadata.Interface
	raw      rest.Interface
}

// NewClient makes a client without connecting.
func NewClient(config *rest.Config) (*Client, error) {
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return transport{next} })
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	raw, err := rest.UnversionedRESTClientForConfigAndClient(dynamic.ConfigFor(config), httpClient)
	if err != nil {
		return nil, err
	}
	metadataClient, err := metadata.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	return &Client{Interface: dynamic.New(raw), metadata: metadataClient, raw: raw}, nil
}

// Objects returns the client for one kind in one namespace, which is empty for
// a cluster-scoped kind.
func (c *Client) Objects(mapping *meta.RESTMapping, namespace string) dynamic.ResourceInterface {
	return c.Resource(mapping.Resource).Namespace(namespace)
}

// Metadata finds the named objects of one kind in one namespace, without their
// content. It makes one list call where that is allowed and is enough. The
// result holds nil for an object that does not exist, and no entry for one
// that the list left open.
func (c *Client) Metadata(ctx context.Context, mapping *meta.RESTMapping, namespace string, names []string) map[string]metav1.Object {
	// The limit keeps a few objects among very many strangers cheap.
	options := metav1.ListOptions{Limit: int64(500 + 10*len(names))}
	list, err := c.metadata.Resource(mapping.Resource).Namespace(namespace).List(ctx, options)
	if err != nil {
		return nil
	}
	found := make(map[string]metav1.Object, len(list.Items))
	if list.Continue == "" {
		for _, name := range names {
			found[name] = nil
		}
	}
	for i := range list.Items {
		found[list.Items[i].Name] = &list.Items[i]
	}
	return found
}

// AllMetadata lists every object of one kind, without its content, in one namespace or, for "", in all.
func (c *Client) AllMetadata(ctx context.Context, mapping *meta.RESTMapping, namespace string) ([]metav1.PartialObjectMetadata, error) {
	var all []metav1.PartialObjectMetadata
	options := metav1.ListOptions{Limit: 1000}
	for {
		page, err := c.metadata.Resource(mapping.Resource).Namespace(namespace).List(ctx, options)
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			item.ManagedFields = nil // They are most of its size.
			all = append(all, item)
		}
		if page.Continue == "" {
			return all, nil
		}
		options.Continue = page.Continue
	}
}
