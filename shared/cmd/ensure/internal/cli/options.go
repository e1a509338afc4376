package cli

import (
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// OptionFlags offers options as --kebab-case flags.
type OptionFlags struct {
	flags   *pflag.FlagSet
	options option.Set
}

// AddOptions gives cmd a flag for each option.
func AddOptions(cmd *cobra.Command, options option.Set) OptionFlags {
	flags := cmd.Flags()
	for _, o := range options {
		// pflag takes a word in backticks for the name of the flag's value.
		name, usage := flagName(o.Name), strings.ReplaceAll(o.Doc, "`", "")
		switch o.Field.(type) {
		case *bool:
			flags.Bool(name, false, usage)
		case **bool:
			flags.Bool(name, !o.NoDefault, usage)
		case *time.Duration:
			flags.Duration(name, 0, usage)
		case *[]string, *map[string]string:
			flags.StringArray(name, nil, usage)
		default:
			flags.String(name, "", usage)
		}
		if o.Choices != nil {
			_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(o.Choices, cobra.ShellCompDirectiveNoFileComp))
		}
	}
	return OptionFlags{flags, options}
}

func flagName(name string) string { return strings.ReplaceAll(name, "_", "-") }

// Values returns the flags that were given, by option name.
func (f OptionFlags) Values() map[string]any {
	values := map[string]any{}
	for _, o := range f.options {
		flag := f.flags.Lookup(flagName(o.Name))
		if !flag.Changed {
			continue
		}
		values[o.Name] = flag.Value.String()
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values[o.Name] = list.GetSlice()
		}
	}
	return values
}

// Decode stores the flags that were given in the options' fields.
func (f OptionFlags) Decode() error { return f.options.Decode(f.Values()) }
