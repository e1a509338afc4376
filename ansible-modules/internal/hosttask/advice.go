package hosttask

import "fmt"

// builtinStates says what stands in for each state of ansible.builtin.file.
var builtinStates = map[string]string{
	"directory": "use the kind dir",
	"link":      "use the kind link",
	"file":      "use the kind mode",
	"touch":     "use ansible.builtin.file, since a touch changes on every run",
	"hard":      "use ansible.builtin.file, since there is no kind for hard links",
}

// withAdvice helps whoever has only renamed the module of a builtin task.
func withAdvice(err error, values map[string]any) error {
	state, _ := values["state"].(string)
	if advice, ok := builtinStates[state]; ok {
		return fmt.Errorf("%w\nfor state %s, %s", err, state, advice)
	}
	return err
}
