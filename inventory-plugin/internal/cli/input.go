package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/precedence"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/source"
)

// input holds the flags that say what to read.
type input struct {
	calledAs      string
	sources       []string
	playbookDir   string
	extraVars     []string
	passwordFiles []string
	vaultIDs      []string
	askPassword   bool
	workspace     string

	lint     bool
	tolerate func(error) bool
	// ownDirsOnly keeps the current folder from standing in for the playbook's.
	ownDirsOnly bool
	// keyring is shared by all that a command reads, so that a password is asked for once.
	keyring *document.Keyring
}

func (in *input) addSourceFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&in.sources, "inventory", "i", nil, "a `source`: an INI, YAML or JSON file, a folder, Terraform state, a Terraform project, or hosts with commas (repeatable)")
}

func (in *input) addReadFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&in.passwordFiles, "vault-password-file", nil, "a `file` that holds or prints a vault password (repeatable; or set ANSIBLE_VAULT_PASSWORD_FILE)")
	flags.StringArrayVar(&in.vaultIDs, "vault-id", nil, "a vault password, as `label@file` (repeatable)")
	flags.BoolVarP(&in.askPassword, "ask-vault-password", "J", false, "ask for the vault password")
	flags.StringVar(&in.workspace, "workspace", "", "the `name` of the workspace to read in a Terraform project")
}

func (in *input) addVarsFlags(cmd *cobra.Command) {
	in.addReadFlags(cmd)
	usage := "the playbook's `folder`, whose group_vars and host_vars also count"
	if !in.ownDirsOnly {
		usage += " (default: the current folder)"
	}
	cmd.Flags().StringVar(&in.playbookDir, "playbook-dir", "", usage)
	cmd.Flags().StringArrayVarP(&in.extraVars, "extra-vars", "e", nil, "`variables` that outrank all others: name=value, YAML or JSON in braces, or @file (repeatable)")
}

// calledPath returns the path by which the program was called, with its last link not followed.
func calledPath(calledAs string) string {
	if path, err := exec.LookPath(calledAs); err == nil {
		return path
	}
	return calledAs
}

// scriptSources returns the sources of script mode, or none.
func (in *input) scriptSources() []string {
	if listed := slices.DeleteFunc(filepath.SplitList(os.Getenv("ENSURE_INVENTORY")), func(s string) bool { return s == "" }); len(listed) > 0 {
		return listed
	}
	return existing(filepath.Join(filepath.Dir(calledPath(in.calledAs)), source.ConfigName))
}

func existing(path string) []string {
	if _, err := os.Lstat(path); err != nil {
		return nil
	}
	return []string{path}
}

func (in *input) noSources() error {
	return fmt.Errorf("no sources: give -i SOURCE, set ENSURE_INVENTORY, or run `ensure-inventory init SOURCE` and call the link that it makes (there is no %s in %s)",
		source.ConfigName, filepath.Dir(calledPath(in.calledAs)))
}

// open reads the sources of -i, else those of the script, else those that Ansible is set to use.
func (in *input) open(cmd *cobra.Command) (*inventory, error) {
	ansible, err := source.ReadSettings()
	if err != nil {
		return nil, err
	}
	for _, sources := range [][]string{in.sources, in.scriptSources(), existing(source.ConfigName), ansible.Inventory} {
		if len(sources) > 0 {
			return in.openSources(cmd, sources)
		}
	}
	return nil, in.noSources()
}

// readSources reads no vars folder.
func (in *input) readSources(cmd *cobra.Command, sources []string) (*inventory, error) {
	ansible, err := source.ReadSettings()
	if err != nil {
		return nil, err
	}
	if in.keyring == nil {
		in.keyring = &document.Keyring{}
		for _, path := range slices.Concat(in.passwordFiles, []string{ansible.VaultPasswordFile}) {
			if path != "" {
				in.keyring.Add(cmd.Context(), "", path)
			}
		}
		for _, id := range slices.Concat(in.vaultIDs, ansible.VaultIdentities) {
			in.keyring.AddID(cmd.Context(), id)
		}
		if in.askPassword {
			in.keyring.AddID(cmd.Context(), document.Prompt)
		}
	}
	loaded, err := source.Load(cmd.Context(), sources, source.Options{Keyring: in.keyring, Workspace: in.workspace, Lint: in.lint})
	return &inventory{Loaded: loaded, settings: ansible}, err
}

func (in *input) openSources(cmd *cobra.Command, sources []string) (*inventory, error) {
	inv, err := in.readSources(cmd, sources)
	if err != nil {
		return nil, err
	}
	for _, name := range inv.settings.Unsupported {
		warn(cmd, "Ansible's setting %s is not followed, so its answer may differ", name)
	}
	options := precedence.Options{
		Dirs: inv.Dirs, PlaybookDir: cmp.Or(in.playbookDir, inv.settings.PlaybookDir),
		Combiner: inv.combiner(), Documents: inv.Documents, Tolerate: in.tolerate,
	}
	if options.PlaybookDir != "" {
		if err := requireFolder("--playbook-dir", options.PlaybookDir); err != nil {
			return nil, err
		}
	} else if !in.ownDirsOnly {
		options.PlaybookDir, options.PlaybookImplied = ".", true
	}
	if options.Extra, err = precedence.ParseExtra(in.extraVars, inv.Documents); err != nil {
		return nil, err
	}
	inv.vars, err = precedence.New(inv.Inventory, options)
	return inv, err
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
