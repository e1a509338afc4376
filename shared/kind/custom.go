package kind

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Custom is a resource of a plugin's kind.
type Custom struct {
	Common
	Part
	// Name is the kind: the program is ensure-kind-NAME.
	Name string
	// Values are the plugin's own options.
	Values map[string]any
}

func (c *Custom) Kind() string { return c.Name }

func (c *Custom) Options() option.Set {
	return PartOptions(&c.Common, &c.Part, option.Set{{Name: "options", Field: &c.Values, Doc: "The plugin's own options."}})
}

// nestOptions lets a plugin's options stand beside the common ones.
func (c *Custom) nestOptions(values map[string]any) map[string]any {
	if _, nested := values["options"]; nested {
		return values
	}
	common := c.Options().Take(values)
	common["options"] = values
	return common
}

var pluginName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z][a-z0-9_-]*$`) })

func (c *Custom) check() error {
	lower := strings.ToLower(c.Name)
	isBuiltIn := slices.Contains(Names(), lower)
	switch {
	case isBuiltIn && lower != c.Name:
		return option.Errorf("kind", "%q is unknown; did you mean %q?", c.Name, lower)
	case isBuiltIn || !pluginName().MatchString(c.Name):
		return option.Errorf("kind", "%q cannot name a plugin: use lower-case letters, digits, - and _, and no built-in kind", c.Name)
	}
	return checkPart(&c.Common, &c.Part)
}

// A NeedsPluginError says that a change was refused because another manager's
// claim on the file can be checked only by a plugin that is not at hand.
type NeedsPluginError struct {
	// Kind names the plugin, and Err says why it could not be asked.
	Kind string
	Err  error
}

func (e *NeedsPluginError) Error() string {
	return "needs ensure-kind-" + e.Kind + " (" + e.Err.Error() + ")"
}
