package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/install"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

const inventoryProgram = "ensure-inventory"

// An Inventory is a selection of hosts from whatever ensure-inventory reads.
type Inventory struct {
	Sources []string
	// Limit is a host pattern, or empty for all hosts.
	Limit string
	// VaultPasswordFiles open the sources and vars files that are vaults.
	VaultPasswordFiles []string
}

// Hosts returns at least one host, in the inventory's order. Their settings are
// laid over those of usual. What ensure-inventory has to say goes to stderr.
func (inv Inventory) Hosts(ctx context.Context, usual remote.Target, stderr io.Writer) ([]Host, error) {
	program, err := findInventoryProgram()
	if err != nil {
		return nil, err
	}
	args := []string{"connections", "--show-secrets", "--limit=" + inv.Limit}
	for _, source := range inv.Sources {
		args = append(args, "--inventory="+source)
	}
	for _, file := range inv.VaultPasswordFiles {
		args = append(args, "--vault-password-file="+file)
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("no host was touched, as %s failed: %w", inventoryProgram, err)
	}
	var listed struct {
		Hosts []struct {
			Host     string
			Settings map[string]setting
		}
	}
	if json.Unmarshal(out, &listed) != nil || len(listed.Hosts) == 0 {
		return nil, fmt.Errorf("%s printed no hosts; install it and ensure from one release", program)
	}
	var hosts []Host
	for _, each := range listed.Hosts {
		hosts = append(hosts, newHost(each.Host, each.Settings, usual))
	}
	return hosts, nil
}

// findInventoryProgram prefers the one that was installed with this program.
func findInventoryProgram() (string, error) {
	places := []string{inventoryProgram}
	if dir, err := install.Dir(); err == nil {
		places = []string{filepath.Join(dir, inventoryProgram), inventoryProgram}
	}
	for _, place := range places {
		if program, err := exec.LookPath(place); err == nil {
			return program, nil
		}
	}
	return "", errors.New("-i needs " + inventoryProgram + ", which is neither beside this program nor on the PATH")
}
