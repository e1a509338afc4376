package kind

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/shlex"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/perm"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A Perm is a mode as chmod takes it: octal ("644", "0644") or symbolic
// ("u=rw,go=r"). Empty means not managed.
type Perm string

// commonModes are the integers that can only have been written in octal.
var commonModes = []uint64{
	0o400, 0o440, 0o444, 0o500, 0o550, 0o555, 0o600, 0o640, 0o644, 0o660, 0o664, 0o666, 0o700, 0o711,
	0o750, 0o755, 0o770, 0o775, 0o777, 0o1777, 0o2750, 0o2755, 0o2770, 0o2775, 0o4755,
}

// DecodeOption takes text, or the integer that YAML makes of a common mode.
func (p *Perm) DecodeOption(value any) error {
	text, err := option.Text(value)
	if err != nil {
		return err
	}
	switch value.(type) {
	case json.Number, int, int64:
		number, _ := strconv.ParseUint(text, 10, 64)
		if !slices.Contains(commonModes, number) {
			return fmt.Errorf(`the integer %s could mean "0%s" or, as YAML reads a leading zero, "0%o"; quote the mode that you mean`, text, text, number)
		}
		text = fmt.Sprintf("%04o", number)
	}
	*p = Perm(text)
	return nil
}

// Holds reports whether a path whose mode is bits (0 to 07777) already has p.
func (p Perm) Holds(bits uint32, isDir bool) bool {
	mode, err := perm.Parse(string(p))
	return err == nil && mode.Apply(bits, isDir) == bits
}

// Preserve, as the mode of a copy, stands for the mode of its source.
const Preserve Perm = "preserve"

// checkMode reports a mode that the named option cannot take.
func checkMode(name string, p Perm) error {
	if _, err := perm.Parse(string(p)); err != nil {
		return &option.Error{Option: name, Err: err}
	}
	return nil
}

func checkModeOfCopy(name string, mode Perm) error {
	if mode == Preserve {
		return nil
	}
	return checkMode(name, mode)
}

// Attrs are a path's metadata. An empty field leaves that part as it is.
type Attrs struct {
	Mode  Perm
	Owner string
	Group string
}

// attrOptions binds the options of a.
func attrOptions(a *Attrs) option.Set {
	return option.Set{
		{Name: "mode", Field: &a.Mode,
			Doc: "The mode, octal (`0644`) or symbolic (`u=rw,go=r`), exact whatever the umask. Without it, what exists keeps its own."},
		{Name: "owner", Field: &a.Owner, Doc: "The owner's name or number."},
		{Name: "group", Field: &a.Group, Doc: "The group's name or number."},
	}
}

// Write holds the options of every kind that writes a file.
type Write struct {
	// Validate is a command line in which %s stands for the candidate file.
	Validate  string
	Backup    bool
	Sensitive bool
	InPlace   bool
}

// Writing returns w.
func (w *Write) Writing() *Write { return w }

// writeOptions binds the options of w.
func writeOptions(w *Write) option.Set {
	return option.Set{
		{Name: "validate", Field: &w.Validate,
			Doc: "A command that must accept the new file before it replaces anything, such as `sshd -t -f %s`. It runs with no shell, and `%s` is the candidate's path."},
		{Name: "backup", Field: &w.Backup,
			Doc: "Keep the old file beside the new one, as `NAME.TIMESTAMP~`."},
		{Name: "sensitive", Field: &w.Sensitive,
			Doc: "Keep the file's text out of diffs, warnings and errors. A new file gets mode 0600 unless `mode` is set."},
		{Name: "in_place", Field: &w.InPlace,
			Doc: "Write into the existing inode, so that a container that has the file mounted sees the change. This is not atomic."},
	}
}

// checkWrite reports a validate command that cannot work.
func checkWrite(w *Write) error {
	if w.Validate == "" {
		return nil
	}
	words, err := shlex.Split(w.Validate)
	switch {
	case err != nil:
		return option.Errorf("validate", "cannot be split into words: %v", err)
	case !slices.ContainsFunc(words, holdsPlaceholder):
		return option.Errorf("validate", "must hold %%s, which stands for the candidate file")
	}
	for _, operator := range []string{"|", "||", "&&", ";", "<", ">"} {
		if slices.Contains(words, operator) {
			return option.Errorf("validate", "runs with no shell, so %q would be a plain argument; use a script, or sh -c", operator)
		}
	}
	return nil
}

func holdsPlaceholder(word string) bool { return strings.Contains(word, "%s") }
