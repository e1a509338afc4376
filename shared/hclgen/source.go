package hclgen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

// registryAddress matches [HOST/]NAMESPACE/NAME/PROVIDER[//SUBFOLDER].
var registryAddress = regexp.MustCompile(`^(?:([\w-]+(?:\.[\w-]+)+(?::\d+)?)/)?([\w-]+/([\w-]+)/[a-z0-9]+)(//.+)?$`)

func isLocal(source string) bool {
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// plausibleSource is false for a folder that lacks its leading "./".
func plausibleSource(source string) bool {
	first, _, _ := strings.Cut(source, "/")
	return filepath.IsAbs(source) || strings.ContainsAny(first, ".:") || registryAddress.MatchString(source)
}

// localSource spells a folder so that Terraform does not take it for a registry address.
func localSource(dir string) string {
	dir = filepath.Clean(dir)
	switch {
	case dir == "." || dir == "..":
		return dir + "/"
	case isLocal(dir) || filepath.IsAbs(dir):
		return dir
	}
	return "./" + dir
}

// defaultName is the name of the module's folder, or its name in a registry.
func defaultName(source string) string {
	if parts := registryAddress.FindStringSubmatch(source); parts != nil && parts[4] == "" {
		return emit.Label(parts[3])
	}
	if !isLocal(source) && !filepath.IsAbs(source) {
		source, _, _ = strings.Cut(source, "?")
	} else if absolute, err := filepath.Abs(source); err == nil {
		source = absolute
	}
	return emit.Label(strings.TrimSuffix(filepath.Base(source), ".git"))
}

// moduleDir returns the folder of a module that the configuration in root
// calls: a path, or the copy that `init` downloaded for that call.
func moduleDir(root string, call ModuleCall) (string, error) {
	switch {
	case filepath.IsAbs(call.Source):
		return call.Source, nil
	case isLocal(call.Source):
		return filepath.Join(root, call.Source), nil
	}
	data := cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")
	var installed struct{ Modules []struct{ Key, Dir string } }
	index := filepath.Join(under(root, data), "modules", "modules.json")
	if text, err := config.ReadFile(index); err == nil {
		if err := json.Unmarshal(text, &installed); err != nil {
			return "", fmt.Errorf("%s: %w", index, err)
		}
	}
	for _, module := range installed.Modules {
		if module.Key == call.Name {
			return under(root, module.Dir), nil
		}
	}
	return "", fmt.Errorf("module %q: %s has not been downloaded; run `terraform init` in %s", call.Name, call.Source, root)
}

func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
