// Package fleet runs one task on many hosts, and reports on them together.
package fleet

import (
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

// A Host is one machine of a fleet.
type Host struct {
	Name string
	// Local means this machine, and then Target is not used.
	Local  bool
	Target remote.Target
	// StateFile and LockFile are empty unless the inventory sets them.
	StateFile, LockFile string
	// Err says why the host's settings cannot be honoured. No task runs on such a host.
	Err error
}

// Named returns the hosts that are each given as [USER@]HOST[:PORT], once.
// Their other settings are those of usual.
func Named(names []string, usual remote.Target) ([]Host, error) {
	var hosts []Host
	for _, name := range names {
		named, err := remote.ParseTarget(name)
		if err != nil {
			return nil, fmt.Errorf("--ssh: %w", err)
		}
		target := usual
		target.Host, target.User, target.Port = named.Host, named.User, named.Port
		if !slices.ContainsFunc(hosts, func(h Host) bool { return h.Target == target }) {
			hosts = append(hosts, Host{Name: name, Target: target})
		}
	}
	return hosts, nil
}
