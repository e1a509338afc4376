package inspect

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// iniWriter gives each host its variables where it first appears, and keeps the first error.
type iniWriter struct {
	model.Combiner
	inv  *model.Inventory
	seen map[any]bool
	out  []byte
	err  error
}

// write declares children before their parents, since a forward reference would reorder them.
func (w *iniWriter) write() {
	all := w.inv.All
	w.hosts(all)
	for _, group := range all.Children {
		w.group(group)
	}
	if slices.ContainsFunc(all.Children, func(g *model.Group) bool { return len(g.Parents) > 1 }) {
		w.section("all:children", model.GroupNames(all.Children[1:]))
	}
	w.vars(all)
}

func (w *iniWriter) group(group *model.Group) {
	if w.seen[group] {
		return
	}
	w.seen[group] = true
	for _, child := range group.Children {
		w.group(child)
	}
	if len(group.Hosts)+len(group.Children) == 0 && group != w.inv.Ungrouped {
		w.header(group.Name)
	}
	w.hosts(group)
	w.section(group.Name+":children", model.GroupNames(group.Children))
	w.vars(group)
}

func (w *iniWriter) header(title string) {
	if len(w.out) > 0 {
		w.out = append(w.out, '\n')
	}
	w.out = fmt.Appendf(w.out, "[%s]\n", title)
}

func (w *iniWriter) section(title string, lines []string) {
	if len(lines) > 0 {
		w.header(title)
		w.out = append(w.out, strings.Join(lines, "\n")+"\n"...)
	}
}

func (w *iniWriter) hosts(group *model.Group) {
	var lines []string
	for _, host := range group.Hosts {
		words := []string{shellQuote(host.Name)}
		if !w.seen[host] {
			w.seen[host] = true
			for _, v := range w.Fold(host.Vars) {
				words = append(words, shellQuote(v.Name)+"="+shellQuote(w.spell(v)))
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	w.section(group.Name, lines)
}

func (w *iniWriter) vars(group *model.Group) {
	var lines []string
	for _, v := range w.Fold(group.Settings()) {
		lines = append(lines, v.Name+"="+w.spell(v))
	}
	w.section(group.Name+":vars", lines)
}

// spell returns text bare where it reads back as itself, and all else as a Python literal.
func (w *iniWriter) spell(v *model.Var) string {
	if what := unwritable(v.Value); what != "" && w.err == nil {
		w.err = v.Origin.Errorf("%s holds %s, which INI cannot express; move it to group_vars or host_vars", v.Name, what)
	}
	spelt := value.Repr(v.Value)
	if text, ok := value.Text(v.Value); ok && spelt[1:len(spelt)-1] == text && strings.TrimSpace(text) == text {
		if parsed, _ := value.ParseLiteral(text); parsed == text { // an error leaves nil
			return text
		}
	}
	return spelt
}

func unwritable(v any) string {
	var inner []any
	switch v := v.(type) {
	case value.Vault, *value.Time:
		return value.TypeName(v)
	case value.Unsafe:
		if value.IsTemplate(string(v)) {
			return "an unsafe template"
		}
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return "a float that is not finite"
		}
	case *value.List:
		inner = *v
	case *value.Map:
		for _, e := range v.Entries {
			inner = append(inner, e.Key, e.Value)
		}
	}
	for _, item := range inner {
		if what := unwritable(item); what != "" {
			return what
		}
	}
	return ""
}

var needsQuotes = regexp.MustCompile(`[\s#;'"\\]`)

func shellQuote(word string) string {
	if !needsQuotes.MatchString(word) {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}
