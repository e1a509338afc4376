package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

const spellingPrefix = "spelling of "

// Offer records that cmd takes an option otherwise than as the flag of its
// name: as an argument such as "PATH", as another flag or, if spelling is
// empty, under its own name.
func Offer(cmd *cobra.Command, name, spelling string) {
	if cmd.Annotations == nil {
		cmd.Annotations = map[string]string{}
	}
	cmd.Annotations[spellingPrefix+name] = spelling
}

// Explain returns err's message, with each option named as cmd takes it.
func Explain(cmd *cobra.Command, err error) string { return spelling(cmd).Explain(err) }

// Advise writes warnings as Warn does, with the options that their advice names
// spelled as cmd takes them.
func Advise(cmd *cobra.Command, warnings []string, advice []option.Advice) {
	advice = slices.Compact(slices.Sorted(slices.Values(advice))) // a batch may repeat one thousands of times
	for _, warning := range warnings {
		Warn(cmd, Spell(cmd, warning, advice))
	}
}

// Spell returns a message in which advice names options as cmd takes them.
func Spell(cmd *cobra.Command, message string, advice []option.Advice) string {
	return spelling(cmd).Text(message, advice...)
}

// spelling leaves an option that cmd has no flag for, as one of an apply file,
// its own name.
func spelling(cmd *cobra.Command) option.Spelling {
	return func(name, value string) string {
		spelled, isOffered := cmd.Annotations[spellingPrefix+name]
		if !isOffered && cmd.Flags().Lookup(flagName(name)) != nil {
			spelled = "--" + flagName(name)
		}
		switch {
		case spelled == "":
			return ""
		case value == "true" || value == "false":
			return spelled + "=" + value
		}
		return strings.TrimSpace(spelled + " " + value)
	}
}
