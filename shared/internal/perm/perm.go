// Package perm reads modes as chmod takes them.
package perm

import (
	"fmt"
	"strconv"
	"strings"
)

// A Mode is a change to the low twelve bits of a file's mode. The zero Mode
// changes nothing.
type Mode []change

type change struct {
	op         byte // '+', '-' or '='
	who, bits  uint32
	execIfSome bool // X
	copyFrom   byte // 'u', 'g', 'o' or 0
}

const all = 0o7777

var (
	whoMasks = map[byte]uint32{'u': 0o4700, 'g': 0o2070, 'o': 0o1007, 'a': all}
	permBits = map[byte]uint32{'r': 0o444, 'w': 0o222, 'x': 0o111, 's': 0o6000, 't': 0o1000}
	shifts   = map[byte]int{'u': 6, 'g': 3, 'o': 0}
)

// Parse reads an octal or a symbolic mode. A clause that names nobody means
// everybody, whatever the umask.
func Parse(text string) (Mode, error) {
	if text == "" {
		return nil, nil
	}
	if bits, err := strconv.ParseUint(strings.TrimPrefix(text, "0o"), 8, 32); err == nil && bits <= all {
		return Mode{{op: '=', who: all, bits: uint32(bits)}}, nil
	}
	var mode Mode
	for clause := range strings.SplitSeq(text, ",") {
		changes, ok := parseClause(clause)
		if !ok {
			return nil, fmt.Errorf(`%q is not a mode; expected octal such as "0644", or symbolic such as "u=rw,go=r"`, text)
		}
		mode = append(mode, changes...)
	}
	if !mode.settles() {
		return nil, fmt.Errorf("%q would change the mode again on a second run", text)
	}
	return mode, nil
}

func parseClause(clause string) (changes []change, ok bool) {
	var who uint32
	for ; clause != "" && whoMasks[clause[0]] != 0; clause = clause[1:] {
		who |= whoMasks[clause[0]]
	}
	if who == 0 {
		who = all
	}
	for _, c := range []byte(clause) {
		if c == '+' || c == '-' || c == '=' {
			changes = append(changes, change{op: c, who: who})
			continue
		}
		if changes == nil {
			return nil, false
		}
		switch last := &changes[len(changes)-1]; {
		case permBits[c] != 0:
			last.bits |= permBits[c]
		case c == 'X':
			last.execIfSome = true
		case c == 'u' || c == 'g' || c == 'o':
			last.copyFrom = c
		default:
			return nil, false
		}
	}
	return changes, changes != nil
}

// Apply returns what m makes of bits.
func (m Mode) Apply(bits uint32, isDir bool) uint32 {
	for _, c := range m {
		wanted := c.bits
		if c.execIfSome && (isDir || bits&0o111 != 0) {
			wanted |= 0o111
		}
		if c.copyFrom != 0 {
			wanted |= (bits >> shifts[c.copyFrom] & 7) * 0o111
		}
		wanted &= c.who
		switch c.op {
		case '+':
			bits |= wanted
		case '-':
			bits &^= wanted
		default:
			bits = bits&^c.who | wanted
		}
	}
	return bits
}

// settles reports whether applying m twice is the same as once. "u=g,g=o" is not.
func (m Mode) settles() bool {
	for bits := range uint32(0o1000) {
		if once := m.Apply(bits, false); m.Apply(once, false) != once {
			return false
		}
	}
	return true
}

// Format writes bits as four octal digits.
func Format(bits uint32) string { return fmt.Sprintf("%04o", bits) }
