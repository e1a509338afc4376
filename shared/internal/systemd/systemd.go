// Package systemd asks and tells a systemd manager through systemctl.
package systemd

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// A Manager is the system's, or this user's.
type Manager struct{ User bool }

// Run gives systemctl a verb and its units.
func (m Manager) Run(ctx context.Context, verb string, units ...string) error {
	_, err := m.output(ctx, strings.Fields(verb), units...)
	return err
}

// Status describes a unit for people, with its last lines in the journal.
func (m Manager) Status(ctx context.Context, unit string) string {
	text, _ := m.output(ctx, []string{"status", "--full", "--lines=0"}, unit) // it exits 3 for a unit that is down
	// systemctl --user reads only the user's own journal, which not every host keeps.
	match := "--unit=" + unit
	if m.User {
		match = "--user-unit=" + unit
	}
	log, _ := exec.CommandContext(ctx, "journalctl", "--no-pager", "--quiet", "--boot", "--lines=15", match).Output()
	return strings.ToValidUTF8(strings.TrimSpace(strings.TrimSpace(text)+"\n\n"+string(log)), "?")
}

func (m Manager) output(ctx context.Context, args []string, units ...string) (string, error) {
	// With no manager, systemctl would edit unit files by itself, or do nothing and succeed.
	if _, err := os.Stat("/run/systemd/system"); err != nil {
		return "", errors.New("this host does not run systemd, and no other init system is supported")
	}
	cmd := exec.CommandContext(ctx, "systemctl", "--no-pager", "--no-ask-password")
	cmd.Env = append(os.Environ(), "LC_ALL=C", "TZ=UTC", "SYSTEMD_COLORS=0", "SYSTEMD_URLIFY=0")
	if m.User {
		cmd.Args = append(cmd.Args, "--user")
		// sudo and cron set none.
		cmd.Env = append(cmd.Env, "XDG_RUNTIME_DIR="+cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), "/run/user/"+strconv.Itoa(os.Geteuid())))
	}
	cmd.Args = append(append(append(cmd.Args, args...), "--"), units...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if err != nil {
		said, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\nSee ")
		err = fmt.Errorf("systemctl %s: %s", args[0], cmp.Or(said, err.Error()))
	}
	return stdout.String(), err
}
