package yamlcmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// An explanation is what one dialect makes of one scalar.
type explanation struct {
	Scalar  string          `json:"scalar"`
	Dialect yaml11.Dialect  `json:"dialect"`
	Type    string          `json:"type"`
	Value   json.RawMessage `json:"value"`
	Rule    yaml11.Rule     `json:"rule"`
	Error   string          `json:"error,omitempty"`

	shown string // the value, for people
}

func newExplain() *cobra.Command {
	var only dialectFlag
	cmd := &cobra.Command{
		Use:   "explain SCALAR...",
		Short: "Show the type and value of a scalar in every dialect",
		Long: `Show the type and value of a scalar in every dialect, with the reason.

Give each scalar as it would be written after "key: ", quotes included. Put --
before the scalars if one starts with a minus sign.

With --json the result is a list of {scalar, dialect, type, value, rule}. Where
a consumer refuses the scalar, type is "error" and error says why.`,
		Example: `  ensure yaml explain 0644 22:22 NO
  ensure yaml explain --dialect ansible --json -- -0x1F '"0300"'`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, scalars []string) error {
			dialects := yaml11.Dialects()
			if only.Dialect != "" {
				dialects = []yaml11.Dialect{only.Dialect}
			}
			var all []explanation
			for _, scalar := range scalars {
				for _, d := range dialects {
					all = append(all, explain(scalar, d))
				}
			}
			if cli.WantsJSON(cmd) {
				return cli.PrintJSON(cmd, all)
			}
			return printExplanations(cmd.OutOrStdout(), all, len(dialects))
		},
	}
	only.addTo(cmd, "default: all")
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() != "" {
			return fmt.Errorf("%w; put -- before a scalar that starts with a minus sign", err)
		}
		return err
	})
	return cmd
}

func explain(scalar string, d yaml11.Dialect) explanation {
	s, err := yaml11.LoadScalar(scalar, d)
	e := explanation{Scalar: scalar, Dialect: d, Type: s.Kind.String(), Rule: s.Rule, shown: s.String()}
	if err != nil {
		e.Type, e.Error, e.shown = "error", err.Error(), "-"
		return e
	}
	if s.Kind == yaml11.String {
		e.shown = strconv.Quote(e.shown)
	}
	e.Value, err = (&yaml11.Node{Scalar: s}).JSON(d)
	if err != nil {
		e.Value = json.RawMessage(strconv.Quote(e.shown)) // .inf or .nan
	}
	return e
}

func printExplanations(w io.Writer, all []explanation, perScalar int) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, e := range all {
		if i%perScalar == 0 {
			if i > 0 {
				fmt.Fprintln(table)
			}
			fmt.Fprintln(table, e.Scalar)
		}
		reason := e.Error
		if reason == "" {
			reason = fmt.Sprintf("%s: %s", e.Rule, e.Rule.Reason())
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", e.Dialect, e.Type, e.shown, reason)
	}
	return table.Flush()
}
