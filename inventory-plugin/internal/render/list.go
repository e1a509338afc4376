package render

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

var listJSON = value.JSON{}

// List writes the JSON of --list, with no final newline. The hosts' variables, which are most of it, are streamed.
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

	out := bufio.NewWriter(w) // after one failure, every write fails
	text := []byte{'{'}
	for i, entry := range top {
		text = appendKey(text, i, 1, value.KeyText(entry.Key))
		if entry.Value == nil {
			_, _ = out.Write(append(appendKey(append(text, '{'), 0, 2, "hostvars"), '{'))
			text = listJSON.Close(nil, '}', v.writeHostVars(out), 2)
			text = listJSON.Close(value.AppendQuoted(appendKey(text, 1, 2, "profile"), "inventory_legacy"), '}', 2, 1)
		} else {
			text = listJSON.Append(text, entry.Value, 1)
		}
	}
	_, _ = out.Write(listJSON.Close(text, '}', len(top), 0))
	return out.Flush()
}

func appendKey(out []byte, index, depth int, name string) []byte {
	return value.AppendKey(listJSON.Separate(out, index, depth), name)
}

func groupBody(hosts []*model.Host, children []*model.Group, vars []*model.Var) *value.Map {
	body := &value.Map{}
	body.AddFilled("hosts", value.Strings(model.HostNames(hosts)))
	body.AddFilled("vars", model.AsMap(vars))
	body.AddFilled("children", value.Strings(model.GroupNames(children)))
	return body
}

// Host returns the JSON of --host, with no final newline.
func (v *View) Host(host *model.Host) []byte {
	return value.JSON{BareUnsafe: true}.Append(nil, model.AsMap(v.HostVars(host)), 0)
}
