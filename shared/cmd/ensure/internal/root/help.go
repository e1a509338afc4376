package root

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroups are the sections of a command's help. The one with no names takes
// the flags that are the command's own.
var flagGroups = []struct {
	title string
	names []string
}{
	{"Common flags", []string{"check", "diff", "absent", "stdin", "help"}},
	{"Flags", nil},
	{"Mode and owners", []string{"mode", "owner", "group"}},
	{"How a file is written", []string{"backup", "sensitive", "in-place"}},
	{"Another host", []string{"ssh", "ssh-config", "ssh-sudo", "ssh-timeout"}},
	{"Many hosts", []string{"inventory", "limit", "vault-password-file", "parallel", "max-failures", "host-timeout"}},
	{"State, history and locks", []string{"state-file", "record", "history", "lock-file", "lock-timeout", "queue-timeout", "plugin-dir"}},
}

// fewFlags fit in one list.
const fewFlags = 10

func groupFlagsInHelp(root *cobra.Command) {
	cobra.AddTemplateFunc("groupedFlags", groupedFlags)
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(),
		"Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}", "{{groupedFlags .LocalFlags}}", 1))
}

func groupedFlags(flags *pflag.FlagSet) string {
	const width = 120
	count := 0
	flags.VisitAll(func(*pflag.Flag) { count++ })
	var sections []string
	for _, group := range flagGroups {
		members := pflag.NewFlagSet(group.title, pflag.ContinueOnError)
		flags.VisitAll(func(flag *pflag.Flag) {
			if groupOf(flag, count) == group.title {
				members.AddFlag(flag)
			}
		})
		if members.HasAvailableFlags() {
			sections = append(sections, group.title+":\n"+strings.TrimRight(members.FlagUsagesWrapped(width), "\n"))
		}
	}
	return strings.Join(sections, "\n\n")
}

func groupOf(flag *pflag.Flag, among int) string {
	for _, group := range flagGroups {
		if among > fewFlags && slices.Contains(group.names, flag.Name) {
			return group.title
		}
	}
	return "Flags"
}
