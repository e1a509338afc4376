package inspect

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/precedence"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// Report is the hosts of each group, with the chosen variables of each.
type Report struct {
	Groups  []reportGroup `json:"groups"`
	columns []string
}

// reportGroup lists its own hosts and those of its descendants.
type reportGroup struct {
	Name  string       `json:"name"`
	Hosts []reportHost `json:"hosts"`
}

// reportHost has those of the chosen variables that are set for it.
type reportHost struct {
	Name string                 `json:"name"`
	Vars map[string]value.Shown `json:"vars"`
}

// NewReport reports on the loaded hosts, with groups in order of name. A group that has none of them is left out,
// unless they are all the hosts there are.
func NewReport(inv *model.Inventory, hosts []*model.Host, resolver *precedence.Resolver, columns []string, mask model.Mask) *Report {
	described := map[*model.Host]reportHost{}
	for _, host := range hosts {
		vars, set := map[string]value.Shown{}, resolver.Host(host)
		for _, name := range columns {
			if v := set.Get(name); v != nil {
				vars[name] = value.Shown{Of: mask.Value(v)}
			}
		}
		described[host] = reportHost{Name: host.Name, Vars: vars}
	}
	r := &Report{Groups: []reportGroup{}, columns: columns}
	for _, group := range inv.Groups {
		if group == inv.All {
			continue
		}
		listed := reportGroup{Name: group.Name, Hosts: []reportHost{}}
		for _, member := range group.Members() {
			if host, ok := described[member]; ok {
				listed.Hosts = append(listed.Hosts, host)
			}
		}
		if len(listed.Hosts) > 0 || group != inv.Ungrouped && len(hosts) == len(inv.Hosts) {
			r.Groups = append(r.Groups, listed)
		}
	}
	slices.SortFunc(r.Groups, func(a, b reportGroup) int { return strings.Compare(a.Name, b.Name) })
	return r
}

// rows returns a header, and a row for each host of each group. An empty group has a row with no host.
func (r *Report) rows(cell func(any) string) [][]string {
	rows := [][]string{append([]string{"group", "host"}, r.columns...)}
	for _, group := range r.Groups {
		hosts := group.Hosts
		if len(hosts) == 0 {
			hosts = []reportHost{{}}
		}
		for _, host := range hosts {
			row := append([]string{cell(group.Name), cell(host.Name)}, make([]string, len(r.columns))...)
			for i, name := range r.columns {
				if v, ok := host.Vars[name]; ok {
					row[2+i] = cell(v.Of)
				}
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// WriteTable writes aligned columns, with a dash for what is not set.
func (r *Report) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, row := range r.rows(tableCell) {
		for j := range row {
			row[j] = cmp.Or(row[j], "-")
		}
		line := strings.Join(row, "\t")
		if i == 0 {
			line = strings.ToUpper(line)
		}
		fmt.Fprintln(table, line)
	}
	return table.Flush()
}

func tableCell(v any) string {
	text, ok := value.Text(v)
	switch {
	case !ok:
		return value.Brief(v)
	case strings.ContainsFunc(text, unicode.IsControl):
		return strconv.Quote(text)
	}
	return text
}

// WriteCSV writes CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it.
func (r *Report) WriteCSV(w io.Writer) error {
	return csv.NewWriter(w).WriteAll(r.rows(func(v any) string {
		text, ok := value.Text(v)
		switch {
		case !ok:
			return value.Brief(v)
		case strings.IndexAny(text, "=+-@\t\r") == 0:
			return "'" + text
		}
		return text
	}))
}
