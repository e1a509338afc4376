package source

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

// findSettingsFile returns the first of the places where Ansible looks that has a file, or "".
func findSettingsFile() string {
	named := resolve(os.Getenv("ANSIBLE_CONFIG"), "")
	if document.IsDir(named) {
		named = filepath.Join(named, "ansible.cfg")
	}
	places := []string{named}
	// In a folder that anyone can write to, a stranger could name a password script.
	if info, err := os.Stat("."); err == nil && info.Mode()&0o002 == 0 {
		places = append(places, "ansible.cfg")
	}
	for _, path := range append(places, resolve("~/.ansible.cfg", ""), "/etc/ansible/ansible.cfg") {
		if unix.Access(path, unix.R_OK) == nil {
			return path
		}
	}
	return ""
}

type settingsFile struct {
	dir    string
	values map[string]string // by section.key
}

func readSettingsFile(path string) (settingsFile, error) {
	f := settingsFile{dir: filepath.Dir(path), values: map[string]string{}}
	if path == "" {
		return f, nil
	}
	data, err := input.ReadText(path, document.MaxSettingsSize)
	section, key, keyIndent := "", "", 0
	for line := range strings.Lines(string(data)) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		line, _, _ = strings.Cut(strings.TrimSpace(line), " ;")
		switch i := strings.IndexAny(line, "=:"); {
		case line == "" || line[0] == '#' || line[0] == ';':
		case key != "" && indent > keyIndent: // a value goes on in the lines that are indented further
			f.values[key] = strings.TrimSpace(f.values[key] + "\n" + line)
		case line[0] == '[':
			section, _, _ = strings.Cut(line[1:], "]")
			key = ""
		case i > 0:
			key, keyIndent = section+"."+strings.ToLower(strings.TrimSpace(line[:i])), indent
			f.values[key] = unquote(strings.TrimSpace(line[i+1:]))
		}
	}
	return f, err
}

// unquote drops only a pair of quotes around the whole text, since an argument for ssh may end in one.
func unquote(text string) string {
	if isQuoted(text) {
		return text[1 : len(text)-1]
	}
	return text
}

// get returns a setting, and the folder that a path in it starts from.
func (f settingsFile) get(s setting) (text, base string) {
	if text := os.Getenv(s.variable); text != "" {
		return text, ""
	}
	for _, key := range slices.Backward(s.keys) {
		if text := f.values[key]; text != "" {
			return text, f.dir
		}
	}
	return s.usual, ""
}

func resolve(path, base string) string {
	path = os.Expand(path, func(name string) string { return cmp.Or(os.Getenv(name), "$"+name) })
	if expanded, ok := document.InHome(path); ok {
		return expanded
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

func splitList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if trimmed := strings.Trim(item, " \t\n\"'"); trimmed != "" {
			items = append(items, trimmed)
		}
	}
	return items
}
