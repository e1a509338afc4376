package precedence

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

// Audit finds the files that Ansible never reads. names are all the hosts or all the groups, and what says which.
func (d *VarsDir) Audit(what string, names []string) ([]model.Finding, error) {
	var findings []model.Finding
	skip := func(path, reason string) {
		if !isDocumentation(path) {
			findings = append(findings, model.Origin{File: path}.Finding(model.UnusedVars, "never read: %s", reason))
		}
	}
	matched := map[string]bool{}
	for _, name := range names {
		found := d.candidates(name)
		if len(found) == 0 {
			continue
		}
		if _, err := walk(found[0], 0, skip); err != nil {
			return nil, err
		}
		for i, path := range found {
			top, _, _ := strings.Cut(strings.TrimPrefix(path, d.Path+"/"), "/")
			matched[top] = true
			if i > 0 {
				findings = append(findings, model.Origin{File: path}.Finding(model.HiddenVars, "never read: %s hides it", found[0]))
			}
		}
	}
	hint := model.Hinter(names)
	for _, entry := range d.entries {
		if matched[entry] || isHiddenOrBackup(entry) {
			continue
		}
		if path := filepath.Join(d.Path, entry); isBrokenLink(path) {
			skip(path, "it is a broken link")
			continue
		}
		stem, extension := entry, filepath.Ext(entry)
		if slices.Contains(endings, extension) {
			stem = strings.TrimSuffix(entry, extension)
		} else if slices.Contains(names, strings.TrimSuffix(entry, extension)) {
			skip(filepath.Join(d.Path, entry), "expected the extension .yml, .yaml or .json, or none")
			continue
		}
		skip(filepath.Join(d.Path, entry), "there is no "+what+" "+stem+hint(stem))
	}
	return findings, nil
}

// isBrokenLink takes the path of a folder's entry.
func isBrokenLink(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func isDocumentation(path string) bool {
	return strings.HasSuffix(path, ".md") || strings.HasPrefix(filepath.Base(path), "README")
}
