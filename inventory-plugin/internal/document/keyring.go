package document

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

// Prompt, in place of a file, asks for the password on the terminal.
const Prompt = "prompt"

// Keyring holds vault passwords. Each is fetched only when a vault needs it. The zero Keyring holds none.
type Keyring struct {
	passwords []func() (string, error)
}

// Add adds the password in a file. An executable file is run, and prints the password; one named *-client is
// also told the label, which may be empty.
func (k *Keyring) Add(ctx context.Context, label, path string) {
	k.passwords = append(k.passwords, sync.OnceValues(func() (string, error) {
		password, err := fetch(ctx, label, path)
		if err == nil && password == "" {
			err = errors.New("it is empty")
		}
		if err != nil {
			return "", fmt.Errorf("vault password from %s: %w", path, err)
		}
		return password, nil
	}))
}

// AddID adds a password given as --vault-id gives it: FILE or LABEL@FILE.
func (k *Keyring) AddID(ctx context.Context, id string) {
	if label, path, labelled := strings.Cut(id, "@"); labelled {
		k.Add(ctx, label, path)
	} else {
		k.Add(ctx, "", id)
	}
}

// Decrypt opens a vault with the first password that fits.
func (k *Keyring) Decrypt(data []byte) ([]byte, error) {
	if len(k.passwords) == 0 {
		return nil, ErrNoPassword
	}
	sealed, err := parseVault(data)
	if err != nil {
		return nil, err
	}
	failure := errWrongPassword
	for _, fetch := range k.passwords {
		password, err := fetch()
		if err != nil {
			failure = err
			continue
		}
		plain, err := sealed.open(password)
		if !errors.Is(err, errWrongPassword) {
			return plain, err
		}
	}
	return nil, failure
}

func fetch(ctx context.Context, label, path string) (string, error) {
	if path == Prompt {
		fmt.Fprint(os.Stderr, "Vault password: ")
		defer fmt.Fprintln(os.Stderr)
		typed, err := term.ReadPassword(int(os.Stdin.Fd()))
		return strings.TrimSpace(string(typed)), err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		text, err := input.ReadFile(path, MaxSettingsSize)
		return strings.Trim(string(text), " \t\r\n\v\f"), err
	}
	script := Program{Args: []string{path}, Interactive: true}
	if label != "" && strings.HasSuffix(strings.TrimSuffix(path, filepath.Ext(path)), "-client") {
		script.Args = append(script.Args, "--vault-id", label)
	}
	printed, err := script.Output(ctx, MaxSettingsSize)
	return strings.Trim(string(printed), "\r\n"), err
}
