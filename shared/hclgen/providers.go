package hclgen

import (
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

var (
	ensureProvider     = Provider{Name: "ensure", Source: "ensure-suite/ensure"}
	kubernetesProvider = Provider{Name: "kubernetes", Source: "hashicorp/kubernetes"}
)

func (m *Module) aliases() []string {
	var aliases []string
	for _, provider := range m.Providers {
		aliases = append(aliases, provider.Aliases...)
	}
	return aliases
}

// providersArgument passes each alias under its own name. Default
// configurations are still inherited.
func providersArgument(aliases []string) string {
	text := "// The caller defines these provider configurations.\nproviders = {\n"
	for _, alias := range aliases {
		text += alias + " = " + alias + "\n"
	}
	return emit.Format(text+"}\n", 1)
}

// providerBlocks declares what providersArgument refers to.
func providerBlocks(m *Module) []string {
	var required []Provider
	var blocks []string
	for _, provider := range m.Providers {
		if len(provider.Aliases) > 0 && provider.Source != "" {
			required = append(required, provider)
		}
		for _, reference := range provider.Aliases {
			if _, alias, ok := strings.Cut(reference, "."); ok {
				blocks = append(blocks, "provider "+emit.Quote(provider.Name)+" {\n  alias = "+emit.Quote(alias)+"\n}\n")
			}
		}
	}
	if len(required) == 0 {
		return blocks
	}
	return append([]string{requiredProviders(required...)}, blocks...)
}

func requiredProviders(providers ...Provider) string {
	text := "terraform {\nrequired_providers {\n"
	for _, provider := range providers {
		text += provider.Name + " = {\nsource = " + emit.Quote(provider.Source) + "\n}\n"
	}
	return emit.Format(text+"}\n}\n", 0)
}
