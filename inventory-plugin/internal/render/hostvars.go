package render

import (
	"bufio"
	"runtime"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

const (
	hostsPerBatch = 64
	maxEncoders   = 4
)

// writeHostVars writes the entries of hostvars in order of name, and returns 0 if there are none. Encoders
// take batches of hosts in turn, so reading them in turn keeps the order. Encoding is two fifths of the work
// of --list, which is why it is worth spreading.
func (v *View) writeHostVars(out *bufio.Writer) (written int) {
	hosts := slices.Clone(v.Hosts)
	slices.SortFunc(hosts, func(a, b *model.Host) int { return strings.Compare(a.Name, b.Name) })
	batches := slices.Collect(slices.Chunk(hosts, hostsPerBatch))
	encoded := make([]chan []byte, min(runtime.GOMAXPROCS(0), maxEncoders, len(batches)))
	for i := range encoded {
		encoded[i] = make(chan []byte)
		e := encoder{View: *v, lines: make([]string, v.Vars.Inherited()+1)}
		e.Vars = v.Vars.Fork()
		go func() {
			// Once one buffer has been received, the other has been written, and is free again.
			var text, spare []byte
			for next := i; next < len(batches); next += len(encoded) {
				text, spare = e.appendHosts(spare[:0], batches[next]), text
				encoded[i] <- text
			}
		}()
	}
	for i := range batches {
		text := <-encoded[i%len(encoded)]
		if written == 0 && len(text) > 0 {
			text = text[len(","):]
		}
		written += len(text)
		_, _ = out.Write(text) // Flush reports a failure
	}
	return written
}

// encoder turns hosts into JSON for one goroutine.
type encoder struct {
	View
	lines []string // by Index, the text of inherited variables, which many hosts repeat
}

// appendHosts appends each host that has variables, after a comma.
func (e *encoder) appendHosts(out []byte, hosts []*model.Host) []byte {
	for _, host := range hosts {
		vars := e.HostVars(host)
		if len(vars) == 0 {
			continue
		}
		out = append(appendKey(out, 1, 3, host.Name), '{')
		for _, v := range vars {
			out = append(e.appendVar(out, v), ',')
		}
		out = listJSON.Close(out[:len(out)-1], '}', len(vars), 3)
	}
	return out
}

func (e *encoder) appendVar(out []byte, v *model.Var) []byte {
	if line := e.lines[v.Index]; line != "" {
		return append(out, line...)
	}
	start := len(out)
	out = listJSON.Append(appendKey(out, 0, 4, v.Name), v.Value, 4)
	if v.Index > 0 {
		e.lines[v.Index] = string(out[start:])
	}
	return out
}
