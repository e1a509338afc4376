package source

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/terraform"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

type format int

const (
	formatINI format = iota
	formatYAML
	formatState
	formatTOML
)

var yamlExtensions = []string{".yml", ".yaml", ".json"}

// yamlStart matches a first line that no INI file has: a YAML indicator, or a key with no = before its colon.
var yamlStart = regexp.MustCompile(`^(---|[{%?&!]|- |[^=#\[][^=#]*:(\s|$)|.:(\s|$))`)

// formatOf decides by the text where Ansible tries one reader after another, so that an error is that of the
// format which the author meant.
func formatOf(path string, data []byte) format {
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
		line = bytes.TrimSpace(line)
		if len(line) > 0 && line[0] != '#' && line[0] != ';' {
			return line[:min(enough, len(line))]
		}
	}
	return nil
}

// explainINI adds to the INI parser's error why the file may not be INI at all.
func explainINI(err error, path, text string) error {
	switch {
	case err == nil:
		return nil
	case strings.HasPrefix(text, "#!"):
		return fmt.Errorf("%w; the file was read as INI, because it is not executable", err)
	case slices.Contains(yamlExtensions, filepath.Ext(path)):
		return fmt.Errorf("%w; the file was read as INI, because its first line is neither a YAML key nor the start of JSON", err)
	case errors.Is(err, errLikeYAML) && filepath.Ext(path) != "":
		return fmt.Errorf("%w; give it the extension .yml, in lower case", err)
	}
	return err
}

// isProgram goes by the file's start too, since on some shared folders every file has execute bits.
func isProgram(path string, info fs.FileInfo) bool {
	if !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 64)
	n, _ := file.Read(start) // a failure shows when the file is read as text
	start = input.Text(start[:n])
	return bytes.HasPrefix(start, []byte("#!")) || bytes.IndexByte(start, 0) >= 0
}

// isOurLink reports whether a file is this program, or a link to some release of it.
func isOurLink(path string, info fs.FileInfo) bool {
	if info.Mode()&0o111 == 0 {
		return false
	}
	if target, err := filepath.EvalSymlinks(path); err == nil && filepath.Base(target) == "ensure-inventory" {
		return true
	}
	self, err := os.Executable()
	return err == nil && document.SameFile(self, path)
}
