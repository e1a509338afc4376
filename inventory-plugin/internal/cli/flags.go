package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

// readFlags holds the flags that say what to read.
type readFlags struct {
	calledAs       string
	sources        []string
	playbookDir    string
	extraVars      []string
	passwordFiles  []string
	vaultIDs       []string
	askPassword    bool
	workspace      string
	timeout        time.Duration
	skipUnreadable bool

	lint bool
	// completing keeps a press of the tab key from running a source.
	completing bool
	// These count what was left out: under --skip-unreadable, and by lint for want of a password.
	skipped, undecrypted int
	// ownDirsOnly keeps the current folder from standing in for the playbook's.
	ownDirsOnly bool
	// keyring is shared by all that a command reads, so that a password is asked for once.
	keyring *document.Keyring
}

func (in *readFlags) addSourceFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&in.sources, "inventory", "i", nil, "a `source`: an INI, YAML or JSON file, a folder, a script, a plugin's config, Terraform state, a Terraform project, or hosts with commas (repeatable)")
}

func (in *readFlags) addReadFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&in.passwordFiles, "vault-password-file", nil, "a `file` that holds or prints a vault password (repeatable; or set ANSIBLE_VAULT_PASSWORD_FILE)")
	flags.StringArrayVar(&in.vaultIDs, "vault-id", nil, "a vault password, as `label@file` (repeatable)")
	flags.BoolVarP(&in.askPassword, "ask-vault-password", "J", false, "ask for the vault password")
	flags.StringVar(&in.workspace, "workspace", "", "the `name` of the workspace to read in a Terraform project")
	flags.DurationVar(&in.timeout, "source-timeout", 0, "how long a script, a plugin or a pull of state may take (default 1m; or set ENSURE_INVENTORY_TIMEOUT)")
}

func (in *readFlags) addVarsFlags(cmd *cobra.Command) {
	in.addReadFlags(cmd)
	usage := "the playbook's `folder`, whose group_vars and host_vars also count"
	if !in.ownDirsOnly {
		usage += " (default: the current folder)"
	}
	cmd.Flags().StringVar(&in.playbookDir, "playbook-dir", "", usage)
	cmd.Flags().BoolVar(&in.skipUnreadable, "skip-unreadable", false, "leave out, with a warning, each source and vars file that cannot be read")
	cmd.Flags().StringArrayVarP(&in.extraVars, "extra-vars", "e", nil, "`variables` that outrank all others: name=value, YAML or JSON in braces, or @file (repeatable)")
}

func requireFolder(flag, path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() {
		err = errors.New(path + " is not a folder")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return nil
}

// canonicalFlag accepts the other spellings that ansible-inventory has.
func canonicalFlag(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	switch name {
	case "inventory-file":
		return "inventory"
	case "vault-pass-file":
		return "vault-password-file"
	case "ask-vault-pass":
		return "ask-vault-password"
	}
	return pflag.NormalizedName(name)
}

// choice is a flag that takes one of a few words.
type choice struct {
	chosen  *string
	options []string
}

func (c choice) String() string { return *c.chosen }

func (c choice) Type() string { return strings.Join(c.options, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.options, word) {
		return fmt.Errorf("expected one of %s", strings.Join(c.options, ", "))
	}
	*c.chosen = word
	return nil
}

func addChoice(cmd *cobra.Command, chosen *string, name, usage string, options ...string) {
	cmd.Flags().Var(choice{chosen, options}, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(options, cobra.ShellCompDirectiveNoFileComp)))
}

func addSecretsFlag(cmd *cobra.Command, mask *model.Mask) {
	cmd.Flags().BoolVar(&mask.Reveal, "show-secrets", false, "show values that come from a vault file or look like credentials")
}
