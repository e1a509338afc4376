package root

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// guardArguments gives every command's check of its arguments two more: it says
// which arguments the command takes, and refuses a switch's value among them.
func guardArguments(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		guardArguments(cmd)
		if cmd.HasSubCommands() {
			continue
		}
		check := cmd.Args
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if err := refuseSwitchValue(cmd, os.Args[1:], args); err != nil {
				return err
			}
			if check != nil && check(cmd, args) != nil {
				return fmt.Errorf("wrong number of arguments (%d)\nUsage: %s", len(args), cmd.UseLine())
			}
			return nil
		}
	}
}

// refuseSwitchValue catches `--record false`, where false would be taken for an
// argument, such as the file's new content.
func refuseSwitchValue(cmd *cobra.Command, words, args []string) error {
	if at := cmd.ArgsLenAtDash(); at >= 0 {
		args = args[:at]
	}
	for i, word := range words {
		name, isFlag := strings.CutPrefix(word, "--")
		if word == "--" || i+1 == len(words) {
			break
		}
		flag, next := cmd.Flags().Lookup(name), words[i+1]
		isBoolean := slices.Contains([]string{"true", "false"}, strings.ToLower(next))
		if isFlag && flag != nil && flag.Changed && flag.Value.Type() == "bool" && isBoolean && slices.Contains(args, next) {
			return fmt.Errorf("%s takes its value after an equals sign: write %[1]s=%s, or put -- before %q if that is an argument", word, strings.ToLower(next), next)
		}
	}
	return nil
}
