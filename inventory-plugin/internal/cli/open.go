package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/precedence"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/source"
)

// open reads the sources of -i, else those of the script, else those that Ansible is set to use.
func (in *readFlags) open(cmd *cobra.Command) (*inventory, error) {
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

// readSources reads the sources as our script prints them: whole, with group names as they are written, and with
// no vars folder.
func (in *readFlags) readSources(cmd *cobra.Command, sources []string) (*inventory, error) {
	options, err := in.sourceOptions(cmd)
	if err != nil {
		return nil, err
	}
	options.Settings.ValidGroupNames = false
	loaded, err := source.Load(cmd.Context(), sources, options)
	return &inventory{Loaded: loaded, settings: options.Settings}, err
}

// openSources reads the sources as ansible-inventory does.
func (in *readFlags) openSources(cmd *cobra.Command, sources []string) (*inventory, error) {
	options, err := in.sourceOptions(cmd)
	if err != nil {
		return nil, err
	}
	if !in.completing {
		options.Ansible = &source.Ansible{Args: in.ansibleArgs()}
	}
	if in.skipUnreadable || len(sources) > 1 || document.IsDir(sources[0]) {
		options.Unreadable = func(err error) error { return in.skip(cmd, err) }
	}
	loaded, err := source.Load(cmd.Context(), sources, options)
	if err != nil {
		return nil, err
	}
	inv := &inventory{Loaded: loaded, settings: options.Settings}
	for _, name := range inv.settings.Unsupported {
		warn(cmd, "Ansible's setting %s is not followed, so its answer may differ", name)
	}
	inv.vars, err = in.resolver(cmd, inv)
	return inv, err
}

func (in *readFlags) sourceOptions(cmd *cobra.Command) (source.Options, error) {
	settings, err := source.ReadSettings()
	if err != nil {
		return source.Options{}, err
	}
	timeout := in.timeout
	if text := os.Getenv("ENSURE_INVENTORY_TIMEOUT"); text != "" && timeout == 0 {
		timeout, err = time.ParseDuration(text)
		if err != nil {
			return source.Options{}, fmt.Errorf("ENSURE_INVENTORY_TIMEOUT is %q; expected a duration such as 5m", text)
		}
	}
	if timeout < 0 {
		return source.Options{}, fmt.Errorf("the timeout of sources is %s; expected a duration such as 5m", timeout)
	}
	if in.keyring == nil {
		in.keyring = in.newKeyring(cmd.Context(), settings)
	}
	return source.Options{
		Settings: settings, Keyring: in.keyring, Workspace: in.workspace, Timeout: timeout, Lint: in.lint, NoScripts: in.completing,
	}, nil
}

func (in *readFlags) newKeyring(ctx context.Context, settings source.Settings) *document.Keyring {
	keyring := &document.Keyring{}
	for _, path := range slices.Concat(in.passwordFiles, []string{settings.VaultPasswordFile}) {
		if path != "" {
			keyring.Add(ctx, "", path)
		}
	}
	for _, id := range slices.Concat(in.vaultIDs, settings.VaultIdentities) {
		keyring.AddID(ctx, id)
	}
	if in.askPassword {
		keyring.AddID(ctx, document.Prompt)
	}
	return keyring
}

// ansibleArgs returns the flags on which an inventory plugin may depend.
func (in *readFlags) ansibleArgs() []string {
	var args []string
	add := func(flag string, values ...string) {
		for _, text := range values {
			if text != "" {
				args = append(args, flag+"="+text)
			}
		}
	}
	add("--vault-password-file", in.passwordFiles...)
	add("--vault-id", in.vaultIDs...)
	add("--extra-vars", in.extraVars...)
	add("--playbook-dir", in.playbookDir)
	if in.askPassword {
		args = append(args, "--ask-vault-password")
	}
	return args
}

func (in *readFlags) resolver(cmd *cobra.Command, inv *inventory) (_ *precedence.Resolver, err error) {
	options := precedence.Options{
		Dirs: inv.Dirs, PlaybookDir: cmp.Or(in.playbookDir, inv.settings.PlaybookDir), Combiner: inv.combiner(), Documents: inv.Documents,
		Unreadable: func(err error) error {
			// So that lint works in a pipeline that has no vault password.
			if in.lint && errors.Is(err, document.ErrNoPassword) {
				in.undecrypted++
				return nil
			}
			return in.skip(cmd, err)
		},
	}
	if options.PlaybookDir != "" {
		if err := requireFolder("--playbook-dir", options.PlaybookDir); err != nil {
			return nil, err
		}
	} else if !in.ownDirsOnly {
		options.PlaybookDir, options.PlaybookImplied = ".", true
	}
	options.Extra, err = precedence.ParseExtra(in.extraVars, inv.Documents)
	if err != nil {
		return nil, err
	}
	return precedence.New(inv.Inventory, options)
}

// skip returns nil if a source or vars file with this error is to be left out.
func (in *readFlags) skip(cmd *cobra.Command, err error) error {
	if cmd.Flags().Lookup("skip-unreadable") == nil {
		return err
	}
	if !in.skipUnreadable {
		return fmt.Errorf("%w\nTo go on without it, add --skip-unreadable", err)
	}
	in.skipped++
	warn(cmd, "skipped: %v", err)
	return nil
}

// scriptSources returns the sources of script mode, or none.
func (in *readFlags) scriptSources() []string {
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

func (in *readFlags) noSources() error {
	return fmt.Errorf("no sources: give -i SOURCE, set ENSURE_INVENTORY, or run `ensure-inventory init SOURCE` and call the link that it makes (there is no %s in %s)",
		source.ConfigName, filepath.Dir(calledPath(in.calledAs)))
}
