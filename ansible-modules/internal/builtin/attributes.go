package builtin

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

type attributes struct{ mode, uid, gid int }

func (a attributes) spec() kind.Attrs {
	return kind.Attrs{Mode: kind.Perm(fmt.Sprintf("%04o", a.mode)), Owner: strconv.Itoa(a.uid), Group: strconv.Itoa(a.gid)}
}

func formatMode(mode int) string { return fmt.Sprintf("0%03o", mode) }

// A diff is the part of a result that says how things were, and how they are.
type diff result

func (d diff) note(name string, before, after any) {
	for side, value := range map[string]any{"before": before, "after": after} {
		if d[side] == nil {
			d[side] = result{}
		}
		d[side].(result)[name] = value
	}
}

func (t *task) setsAttributes() bool { return t.has("mode") || t.has("owner") || t.has("group") }

// wanted returns the attributes that the task makes of these, and notes each change.
func (t *task) wanted(now attributes, isDir bool, changes diff) (next attributes, err error) {
	next = now
	var faults [3]error
	if t.has("owner") {
		next.uid, faults[0] = users.id(t.text("owner"))
	}
	if t.has("group") {
		next.gid, faults[1] = groups.id(t.text("group"))
	}
	if t.has("mode") {
		next.mode, faults[2] = applyMode(t.options["mode"], now.mode, isDir)
	}
	if err := errors.Join(faults[:]...); err != nil {
		return now, err
	}

	if t.check && (t.has("owner") && !users.knows(next.uid) || t.has("group") && !groups.knows(next.gid)) {
		return now, errors.New("check mode warns of an owner or a group with no name")
	}

	// The kernel drops special bits on the way, or refuses halfway.
	changesHands := next.uid != now.uid || next.gid != now.gid
	if changesHands && !isDir && (now.mode|next.mode)&0o6000 != 0 {
		return now, errors.New("a file with a special mode would change hands")
	}
	if os.Geteuid() != 0 && (changesHands || next != now && next.mode&0o2000 != 0) {
		return now, errors.New("the change may need root")
	}
	if next.uid != now.uid {
		changes.note("owner", now.uid, next.uid)
	}
	if next.gid != now.gid {
		changes.note("group", now.gid, next.gid)
	}
	if next.mode != now.mode {
		changes.note("mode", formatMode(now.mode), formatMode(next.mode))
	}
	return next, nil
}

var (
	errMode    = errors.New("the mode is of a form that is not served")
	modeClause = regexp.MustCompile(`^([ugoa]+)([-+=])([rwxXst]*)$`)
)

// applyMode reads the option mode: a number, octal text, or clauses that each name their users.
func applyMode(given any, mode int, isDir bool) (int, error) {
	written, isText := given.(string)
	base := 8
	if number, isNumber := given.(json.Number); isNumber {
		written, base = number.String(), 10
	}
	if bits, err := strconv.ParseUint(written, base, 12); err == nil {
		return int(bits), nil
	}
	if !isText {
		return 0, errMode
	}

	wasExecutable := mode&0o111 != 0
	for clause := range strings.SplitSeq(written, ",") {
		parts := modeClause.FindStringSubmatch(clause)
		if parts == nil || len(parts[1]) > 1 && strings.Contains(parts[1], "a") {
			return 0, errMode
		}
		for _, user := range strings.ReplaceAll(parts[1], "a", "ugo") {
			// Releases differ in whether X sees what earlier clauses did.
			if !isDir && strings.Contains(parts[3], "X") && wasExecutable != (mode&0o111 != 0) {
				return 0, errMode
			}
			mode = applyClause(mode, user, parts[2], parts[3], isDir || wasExecutable)
		}
	}
	return mode, nil
}

func applyClause(mode int, user rune, operator, permissions string, executable bool) int {
	all := map[rune]int{'u': 0o4700, 'g': 0o2070, 'o': 0o1007}[user]
	bits := 0
	for _, permission := range permissions {
		if permission != 'X' || executable {
			bits |= all & map[rune]int{'r': 0o444, 'w': 0o222, 'x': 0o111, 'X': 0o111, 's': 0o6000, 't': 0o1000}[permission]
		}
	}
	switch operator {
	case "+":
		return mode | bits
	case "-":
		return mode &^ bits
	}
	return mode&^all | bits
}
