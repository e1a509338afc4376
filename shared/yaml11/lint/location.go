package lint

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A location is what a file's name, and the folders around it, say of its
// consumer.
type location struct {
	// ansible marks the folders of a role or an inventory.
	ansible bool
	// ansibleVars marks a vars folder in a project that has playbooks, where
	// other tools may keep files too.
	ansibleVars bool
	// helmValues marks a chart's values, and valuesSchema a chart that declares
	// their types.
	helmValues, valuesSchema bool
	// chartOrKustomization marks Chart.yaml and kustomization.yaml.
	chartOrKustomization bool
	// templates marks a folder of that name, and chartTemplates a chart's.
	templates, chartTemplates bool
}

var (
	roleFolders = strings.Fields(`tasks handlers defaults vars meta`)
	valuesName  = regexp.MustCompile(`^values([-_.].*)?$|[-_.]values$`)
)

// locate knows nothing of a file with no name, or with a label such as <stdin>.
func locate(file string) location {
	if file == "" || strings.HasPrefix(file, "<") {
		return location{}
	}
	path, err := filepath.Abs(file)
	if err != nil {
		path = file
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	l := location{chartOrKustomization: name == "Chart" || name == "kustomization"}
	if valuesName.MatchString(name) {
		l.helmValues = name == "values" || strings.HasPrefix(name, "values-") || holds(filepath.Dir(path), "Chart.yaml", "../Chart.yaml")
		l.valuesSchema = holds(filepath.Dir(path), "values.schema.json", "../values.schema.json")
	}
	// The nearest folder that says anything decides.
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		parent := filepath.Dir(folder)
		switch name := filepath.Base(folder); {
		case name == "group_vars", name == "host_vars", slices.Contains(roleFolders, name) && isRole(parent):
			l.ansible = true
		case name == "vars" && holds(parent, "ansible.cfg", "roles", "group_vars", "playbook.yml", "site.yml"):
			l.ansibleVars = true
		case name == "templates":
			l.templates, l.chartTemplates = true, holds(parent, "Chart.yaml")
		case name != "files":
			continue
		}
		break
	}
	return l
}

func isRole(folder string) bool {
	return filepath.Base(filepath.Dir(folder)) == "roles" ||
		holds(folder, "tasks/main.yml", "tasks/main.yaml", "meta/main.yml", "meta/main.yaml")
}

// holds reports whether any of the names exists in the folder.
func holds(folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	})
}
