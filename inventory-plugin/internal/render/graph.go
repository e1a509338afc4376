package render

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// Graph writes the tree of --graph. An encrypted string is never opened for it.
func (v *View) Graph(w io.Writer, root *model.Group, withVars bool) error {
	out := bufio.NewWriter(w)
	var err error
	line := func(depth int, text string) {
		if depth > 0 {
			text = strings.Repeat("  |", depth) + "--" + text
		}
		_, err = out.WriteString(text + "\n") // after one failure, every write fails
	}
	vars := func(depth int, set model.Set) {
		for _, v := range set {
			line(depth, "{"+v.Name+" = "+value.Str(v.Value)+"}")
		}
	}
	var draw func(*model.Group, int)
	draw = func(group *model.Group, depth int) {
		line(depth, "@"+group.Name+":")
		if err != nil {
			return
		}
		for _, child := range group.Children {
			draw(child, depth+1)
		}
		for _, host := range v.drawn(group) {
			line(depth+1, host.Name)
			if withVars {
				vars(depth+2, v.HostVars(host))
			}
		}
		if withVars {
			vars(depth+1, v.groupVars(group))
		}
	}
	draw(root, 0)
	return out.Flush()
}

func (v *View) drawn(group *model.Group) []*model.Host {
	if group == v.Inventory.All {
		return nil
	}
	return group.Hosts
}

// Notation is a language for diagrams.
type Notation struct {
	start, end        string
	group, host, edge string // formats of an id and a label, or of two ids
	escape            func(string) string
}

// Notations are the diagram formats, by name.
var Notations = map[string]Notation{
	"dot": {
		start: "digraph inventory {\n  rankdir=LR\n", end: "}\n",
		group: "  %s [label=\"%s\", shape=box]\n", host: "  %s [label=\"%s\"]\n", edge: "  %s -> %s\n",
		escape: strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace,
	},
	"mermaid": {
		start: "flowchart LR\n",
		group: "  %s[\"%s\"]\n", host: "  %s([\"%s\"])\n", edge: "  %s --> %s\n",
		escape: strings.NewReplacer("#", "#35;", `"`, "#34;", "<", "#60;", ">", "#62;", "&", "#38;", "`", "#96;", "%", "#37;", "\n", " ").Replace,
	},
}

// Diagram writes the groups and hosts under root, each once.
func (v *View) Diagram(w io.Writer, root *model.Group, notation Notation) error {
	out := bufio.NewWriter(w)
	declared := map[string]bool{}
	declare := func(format, id, name string) (isNew bool) {
		isNew = !declared[id]
		if isNew {
			declared[id] = true
			fmt.Fprintf(out, format, id, notation.escape(name))
		}
		return isNew
	}
	var draw func(*model.Group) string
	draw = func(group *model.Group) string {
		id := "g" + strconv.Itoa(group.Index)
		if !declare(notation.group, id, group.Name) {
			return id
		}
		for _, child := range group.Children {
			if child != v.Inventory.Ungrouped || len(child.Members()) > 0 {
				fmt.Fprintf(out, notation.edge, id, draw(child))
			}
		}
		for _, host := range v.drawn(group) {
			hostID := "h" + strconv.Itoa(host.Index)
			declare(notation.host, hostID, host.Name)
			fmt.Fprintf(out, notation.edge, id, hostID)
		}
		return id
	}
	fmt.Fprint(out, notation.start)
	draw(root)
	fmt.Fprint(out, notation.end)
	return out.Flush()
}
