package terraform

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

// State is the resources of one state.
type State struct {
	// File says where the state came from.
	File string
	// Resources are the managed ones.
	Resources []*Resource
	data      []*Resource
}

func (s *State) add(mode string, r *Resource) {
	r.state = s
	if mode == "data" {
		s.data = append(s.data, r)
	} else {
		s.Resources = append(s.Resources, r)
	}
}

// Resource is one current instance of a resource or a data source.
type Resource struct {
	Type, Name string
	Module     string // such as module.a["k"].module.b; "" at the root
	Key        any    // a float64 under count, a string under for_each, else nil

	state      *State
	attributes json.RawMessage
	wrapped    bool            // dynamically typed attributes come with their type
	sensitive  map[string]bool // the attributes with a sensitive part
}

// Address returns the address by which Terraform knows the resource.
func (r *Resource) Address() string {
	return strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".") + keySuffix(r.Key)
}

func (r *Resource) origin() model.Origin {
	return model.Origin{File: r.state.File, Resource: r.Address()}
}

func keySuffix(key any) string {
	switch key := key.(type) {
	case string:
		return "[" + strconv.Quote(key) + "]"
	case float64:
		return "[" + strconv.Itoa(int(key)) + "]"
	}
	return ""
}

var moduleStep = regexp.MustCompile(`module\.([^.\[]+)(?:\[(\d+|"(?:[^"\\]|\\.)*")\])?`)

// slug joins the names and keys in a module address with hyphens. A key may hold dots.
func slug(module string) string {
	var parts []string
	for _, step := range moduleStep.FindAllStringSubmatch(module, -1) {
		parts = append(parts, step[1])
		if key, err := strconv.Unquote(step[2]); err == nil {
			parts = append(parts, key)
		} else if step[2] != "" {
			parts = append(parts, step[2])
		}
	}
	return strings.Join(parts, "-")
}

// keys joins the keys of count and for_each in the resource's address with hyphens.
func (r *Resource) keys() string {
	var keys []string
	for _, step := range moduleStep.FindAllStringSubmatch(r.Module+".module."+r.Name+keySuffix(r.Key), -1) {
		if step[2] != "" {
			keys = append(keys, strings.Trim(step[2], `"`))
		}
	}
	return strings.Join(keys, "-")
}
