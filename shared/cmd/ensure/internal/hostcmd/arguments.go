package hostcmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// takesRest reports whether a kind's last argument is a list of all that remain.
func takesRest(d kind.Definition) bool { return strings.HasSuffix(d.Usage, "...]") }

func argumentCount(d kind.Definition) cobra.PositionalArgs {
	required, _, _ := strings.Cut(d.Usage, "[")
	if takesRest(d) {
		return cobra.MinimumNArgs(len(strings.Fields(required)))
	}
	return cobra.RangeArgs(len(strings.Fields(required)), len(d.Arguments))
}

func addArguments(values map[string]any, d kind.Definition, args []string) {
	for i, arg := range args {
		if takesRest(d) && i == len(d.Arguments)-1 {
			values[d.Arguments[i]] = args[i:]
			return
		}
		values[d.Arguments[i]] = arg
	}
}

// addAbsent offers --absent if the kind can be.
func addAbsent(cmd *cobra.Command, d kind.Definition) *bool {
	if state, _ := kind.New(d.Name).Options().Find("state"); !slices.Contains(state.Choices, kind.Absent) {
		return new(bool)
	}
	return cmd.Flags().Bool("absent", false, "remove it instead")
}
