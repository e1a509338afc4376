package render

import (
	"io"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/yamlout"
)

const flushSize = 64 << 10

// List writes the JSON of --list, with no final newline. It streams, so its memory does not grow with the output.
func (v *View) List(w io.Writer) error {
	top := []value.Entry{{Key: "_meta"}}
	members := v.members()
	for _, group := range v.Inventory.Groups {
		var vars model.Set
		if v.Export {
			vars = v.groupVars(group)
		}
		if body := groupBody(members(group), group.Children, vars); len(body.Entries) > 0 {
			top = append(top, value.Entry{Key: group.Name, Value: body})
		}
	}
	slices.SortFunc(top, func(a, b value.Entry) int { return strings.Compare(value.KeyText(a.Key), value.KeyText(b.Key)) })

	s := &stream{w: w, out: append(make([]byte, 0, 2*flushSize), '{'), lines: map[*model.Var]string{}}
	for i, entry := range top {
		s.key(i, 1, value.KeyText(entry.Key))
		if entry.Value == nil {
			v.meta(s)
		} else {
			s.out = s.Append(s.out, entry.Value, 1)
		}
		s.flush(flushSize)
	}
	s.out = s.Close(s.out, '}', len(top), 0)
	s.flush(0)
	return s.err
}

func groupBody(hosts []*model.Host, children []*model.Group, vars []*model.Var) *value.Map {
	body := &value.Map{}
	body.AddFilled("hosts", value.Strings(model.HostNames(hosts)))
	body.AddFilled("vars", model.AsMap(vars))
	body.AddFilled("children", value.Strings(model.GroupNames(children)))
	return body
}

func (v *View) meta(s *stream) {
	hosts := slices.Clone(v.Hosts)
	slices.SortFunc(hosts, func(a, b *model.Host) int { return strings.Compare(a.Name, b.Name) })
	s.out = append(s.out, '{')
	s.key(0, 2, "hostvars")
	s.out = append(s.out, '{')
	count := 0
	for _, host := range hosts {
		if vars := v.HostVars(host); len(vars) > 0 && s.err == nil {
			s.key(count, 3, host.Name)
			s.hostVars(vars, host.Vars)
			s.flush(flushSize)
			count++
		}
	}
	s.out = s.Close(s.out, '}', count, 2)
	s.key(1, 2, "profile")
	s.out = s.Close(value.AppendQuoted(s.out, "inventory_legacy"), '}', 2, 1)
}

// stream is JSON on its way to a writer. It keeps the first error.
type stream struct {
	value.JSON
	w     io.Writer
	out   []byte
	err   error
	lines map[*model.Var]string // the text of inherited variables, which many hosts repeat
}

func (s *stream) key(index, depth int, name string) {
	s.out = value.AppendKey(s.Separate(s.out, index, depth), name)
}

func (s *stream) hostVars(vars model.Set, own []*model.Var) {
	const depth, maxLines = 4, 1 << 16
	s.out = append(s.out, '{')
	for i, v := range vars {
		if i > 0 {
			s.out = append(s.out, ',')
		}
		if line, ok := s.lines[v]; ok {
			s.out = append(s.out, line...)
			continue
		}
		start := len(s.out)
		s.key(0, depth, v.Name)
		s.out = s.Append(s.out, v.Value, depth)
		if len(s.lines) == maxLines {
			clear(s.lines)
		}
		if !slices.Contains(own, v) {
			s.lines[v] = string(s.out[start:])
		}
	}
	s.out = s.Close(s.out, '}', len(vars), depth-1)
}

func (s *stream) flush(atLeast int) {
	if len(s.out) >= atLeast {
		if s.err == nil {
			_, s.err = s.w.Write(s.out)
		}
		s.out = s.out[:0]
	}
}

// Host returns the JSON of --host, with no final newline.
func (v *View) Host(host *model.Host) []byte {
	return value.JSON{BareUnsafe: true}.Append(nil, model.AsMap(v.HostVars(host)), 0)
}

// HostYAML returns the output of --host --yaml.
func (v *View) HostYAML(host *model.Host) []byte { return yamlout.Dump(model.AsMap(v.HostVars(host))) }

// ListYAML returns the output of --list --yaml. Each host and group has its content where it first appears.
func (v *View) ListYAML() []byte {
	members := v.members()
	seenGroups, seenHosts := map[*model.Group]bool{}, map[*model.Host]bool{}
	var describe func(*model.Group) *value.Map
	describe = func(group *model.Group) *value.Map {
		children, hosts, body := &value.Map{}, &value.Map{}, &value.Map{}
		for _, child := range group.Children {
			if seenGroups[child] {
				children.Add(child.Name, &value.Map{})
			} else {
				seenGroups[child] = true
				children.AddFilled(child.Name, describe(child))
			}
		}
		for _, host := range members(group) {
			var vars model.Set
			if !seenHosts[host] {
				seenHosts[host], vars = true, unshared(v.HostVars(host), host)
			}
			hosts.Add(host.Name, model.AsMap(vars))
		}
		body.AddFilled("children", children)
		body.AddFilled("hosts", hosts)
		if v.Export {
			body.AddFilled("vars", model.AsMap(v.groupVars(group)))
		}
		return body
	}
	top := &value.Map{}
	top.AddFilled("all", describe(v.Inventory.All))
	return yamlout.Dump(top)
}

// unshared copies the values that the source gives the host itself. Ansible does so for each host of a range,
// and therefore writes no anchor for them.
func unshared(vars model.Set, host *model.Host) model.Set {
	vars = slices.Clone(vars)
	for i, v := range vars {
		if slices.Contains(host.Vars, v) {
			vars[i] = &model.Var{Name: v.Name, Value: value.Clone(v.Value)}
		}
	}
	return vars
}
