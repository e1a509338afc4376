package source

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/terraform"
)

type format int

const (
	formatINI format = iota
	formatYAML
	formatState
	formatTOML
	formatProgram
)

var yamlExtensions = []string{".yml", ".yaml", ".json"}

// yamlStart matches a first line that no INI file has: a YAML indicator, or a key with no = before its colon.
var yamlStart = regexp.MustCompile(`^(---|[{%?&!]|- |[^=#\[][^=#]*:(\s|$)|.:(\s|$))`)

// formatOf decides by the text where Ansible tries one reader after another, so that an error is that of the
// format which the author meant.
func formatOf(path string, info fs.FileInfo, data []byte) format {
	// On some shared folders every file has execute bits.
	if info.Mode()&0o111 != 0 && (bytes.HasPrefix(data, []byte("#!")) || bytes.IndexByte(data, 0) >= 0) {
		return formatProgram
	}
	first := firstLine(data)
	switch extension := filepath.Ext(strings.TrimLeft(filepath.Base(path), ".")); {
	case extension == ".toml":
		return formatTOML
	case bytes.HasPrefix(first, []byte("{")) && terraform.IsState(data):
		return formatState
	case (extension == "" || slices.Contains(yamlExtensions, extension)) && yamlStart.Match(first):
		return formatYAML
	}
	return formatINI
}

// firstLine returns the start of the first line that is neither blank nor a comment.
func firstLine(data []byte) []byte {
	const enough = 2048
	for line := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' && line[0] != ';' {
			return line[:min(enough, len(line))]
		}
	}
	return nil
}

var ignoredSuffixes = []string{
	".pyc", ".pyo", ".swp", ".bak", "~", ".rpm", ".md", ".txt", ".rst", ".orig", ".cfg", ".retry", ".tfstate.backup",
}

// isIgnored reports whether an entry of a folder is no source.
func isIgnored(name string) bool {
	return name[0] == '.' || name == "group_vars" || name == "host_vars" || name == "vars_plugins" ||
		slices.ContainsFunc(ignoredSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// isScript reports whether a file is this program, or a link to some release of it.
func isScript(path string, info fs.FileInfo) bool {
	if info.Mode()&0o111 == 0 {
		return false
	}
	if target, err := filepath.EvalSymlinks(path); err == nil && filepath.Base(target) == "ensure-inventory" {
		return true
	}
	self, err := os.Executable()
	if err != nil {
		return false
	}
	selfInfo, err := os.Stat(self)
	return err == nil && os.SameFile(selfInfo, info)
}
