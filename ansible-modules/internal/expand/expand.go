// Package expand reads a path as Ansible's own modules do.
package expand

import (
	"os"
	"regexp"
	"strings"
)

var variable = regexp.MustCompile(`\$\{[^}]*\}|\$[0-9A-Za-z_]+`)

// Variables fills in $NAME and ${NAME} from the environment. One that is not
// set stays as it is written.
func Variables(path string) string {
	if !strings.Contains(path, "$") {
		return path
	}
	return variable.ReplaceAllStringFunc(path, func(written string) string {
		name := written[1:]
		if name[0] == '{' {
			name = name[1 : len(name)-1]
		}
		if value, set := os.LookupEnv(name); set {
			return value
		}
		return written
	})
}

// Path also turns a leading "~" into $HOME. Another user's home, or one that
// the environment does not give, stays as it is written.
func Path(path string) string {
	path = Variables(path)
	home := os.Getenv("HOME")
	switch {
	case home == "":
		return path
	case path == "~" && strings.Trim(home, "/") == "":
		return "/"
	case path == "~" || strings.HasPrefix(path, "~/"):
		return strings.TrimRight(home, "/") + path[1:]
	}
	return path
}
