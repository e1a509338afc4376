package manifest

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
)

// An Object is one object of a manifest.
type Object struct {
	Source Source
	// Content is the object as declared, without status and the metadata that a
	// server sets. Its values are nil, bool, int64, float64, string, []any and
	// map[string]any.
	Content map[string]any
}

// A Source says where an object was declared. Document and Line count from 1.
type Source struct {
	File     string
	Document int
	Line     int
}

// String returns the position in the form "app.yaml:12 (document 3)".
func (s Source) String() string {
	return fmt.Sprintf("%s:%d (document %d)", s.File, s.Line, s.Document)
}

// ID returns the identity as declared. Only a cluster can tell whether an
// object without a namespace gets one.
func (o Object) ID() ID {
	u := unstructured.Unstructured{Object: o.Content}
	return ID{Group: o.kind().Group, Kind: u.GetKind(), Namespace: u.GetNamespace(), Name: u.GetName()}
}

func (o Object) kind() schema.GroupVersionKind {
	return (&unstructured.Unstructured{Object: o.Content}).GroupVersionKind()
}

// checkObjects reports every object that no cluster could take, and every duplicate.
func checkObjects(objects []Object) error {
	var problems []error
	seen := make(map[ID]Source, len(objects))
	for _, object := range objects {
		first, repeated := seen[object.ID()]
		if err := object.check(); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", object.Source, err))
		} else if repeated {
			problems = append(problems, duplicateError(object.ID(), object.Source, first))
		} else {
			seen[object.ID()] = object.Source
		}
	}
	return joinErrors(problems)
}

func duplicateError(id ID, again, first Source) error {
	return fmt.Errorf("%s: %s is declared twice; the first is at %s", again, id, first)
}

func (o Object) check() error {
	for _, key := range []string{"apiVersion", "kind"} {
		if text, _ := o.Content[key].(string); text == "" {
			return fmt.Errorf("%s is missing; expected a Kubernetes object with apiVersion, kind and metadata.name", key)
		}
	}
	kind := o.kind()
	if len(validation.IsDNS1123Label(kind.Version)) > 0 || kind.Group != "" && len(validation.IsDNS1123Subdomain(kind.Group)) > 0 {
		return fmt.Errorf("apiVersion is %q; expected a version, or a group and a version, such as v1 or apps/v1", o.Content["apiVersion"])
	}
	if kind.Group == "kustomize.config.k8s.io" {
		return errors.New("this file configures kustomize; apply the output of `kubectl kustomize` instead")
	}
	metadata, _ := o.Content["metadata"].(map[string]any)
	if err := checkMetadata(metadata); err != nil {
		return fmt.Errorf("%s: %w", kind.Kind, err)
	}
	if err := o.checkData(); err != nil {
		return fmt.Errorf("%s: %w", o.ID(), err)
	}
	return nil
}

func checkMetadata(metadata map[string]any) error {
	for _, key := range []string{"name", "namespace"} {
		text, isText := metadata[key].(string)
		if metadata[key] != nil && !isText {
			return notTextError("metadata."+key, metadata[key])
		}
		if text == "." || text == ".." || strings.ContainsAny(text, "/%") {
			return fmt.Errorf(`metadata.%s is %q; expected a name without "/" or "%%"`, key, text)
		}
	}
	if name, _ := metadata["name"].(string); name == "" {
		if metadata["generateName"] != nil {
			return errors.New("metadata.name is missing; generateName would make a new object on every run, so give a name")
		}
		return errors.New("metadata.name is missing")
	}
	return errors.Join(
		checkTextMap("metadata.labels", metadata["labels"], false),
		checkTextMap("metadata.annotations", metadata["annotations"], false),
	)
}

// checkData catches offline what the server would refuse with the value in its message.
func (o Object) checkData() error {
	var plain, encoded string
	switch id := o.ID(); {
	case id.is("Secret"):
		plain, encoded = "stringData", "data"
		if err := errors.Join(o.checkSecretKeys(plain), o.checkSecretKeys(encoded)); err != nil {
			return err
		}
	case id.is("ConfigMap"):
		plain, encoded = "data", "binaryData"
	default:
		return nil
	}
	if err := checkTextMap(plain, o.Content[plain], false); err != nil {
		return err
	}
	return checkTextMap(encoded, o.Content[encoded], true)
}

// checkSecretKeys does not name the key, since {password:hunter2} is one key.
func (o Object) checkSecretKeys(field string) error {
	entries, _ := o.Content[field].(map[string]any)
	for key := range entries {
		if len(validation.IsConfigMapKey(key)) > 0 {
			return fmt.Errorf(`%s has an invalid key; expected letters, digits, "-", "_" and ".", and then a colon and a space`, field)
		}
	}
	return nil
}

func checkTextMap(path string, value any, encoded bool) error {
	entries, isMap := value.(map[string]any)
	if value != nil && !isMap {
		return fmt.Errorf("%s is %s; expected a mapping", path, describeType(value))
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		text, isText := entries[key].(string)
		if entries[key] != nil && !isText {
			return notTextError(path+"."+key, entries[key])
		}
		if encoded {
			if _, err := base64.StdEncoding.DecodeString(text); err != nil {
				return fmt.Errorf("%s.%s is not base64", path, key)
			}
		}
	}
	return nil
}

func notTextError(path string, value any) error {
	return fmt.Errorf("%s is %s; expected a string, so put it in quotes", path, describeType(value))
}

func describeType(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "a boolean"
	case string:
		return "a string"
	case []any:
		return "a list"
	case map[string]any:
		return "a mapping"
	default:
		return "a number"
	}
}
