package hostcmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A single is the command for one resource of a kind.
type single struct {
	use, short, example string
	// arguments are the options that are given by position.
	arguments []string
	// piped is the option that --stdin reads, if there is one.
	piped string
}

// Kinds returns a command for each kind.
func Kinds() (commands []*cobra.Command) {
	for _, s := range []single{
		{use: "dir PATH", short: "Ensure that a directory exists", arguments: []string{"path"},
			example: "ensure dir /srv/app --mode 2775 --group staff\nensure dir /srv/old --absent --recursive"},
		{use: "file PATH [CONTENT]", short: "Ensure that a file has exactly these bytes", arguments: []string{"path", "content"}, piped: "content",
			example: "ensure file /etc/motd $'Managed by ensure\\n'\nensure file /etc/sudoers.d/ops --source ops --mode 0440 --validate 'visudo -cf %s'\npass show db | ensure file /etc/app/token --stdin --sensitive"},
		{use: "line FILE [LINE]", short: "Ensure that a line is in a file exactly once", arguments: []string{"path", "line"}, piped: "line",
			example: "ensure line /etc/ssh/sshd_config 'Port 2222' --ignore-case --region-end '^Match'\nensure line /etc/hosts '192.0.2.7 db' --regexp '\\sdb$'\nensure line app.conf --key Debug --absent"},
		{use: "mode FILE [MODE]", short: "Ensure the mode and owners of an existing path", arguments: []string{"path", "mode"},
			example: "ensure mode /etc/shadow 0640\nensure mode /srv/app go-w --owner app"},
		{use: "block FILE NAME [CONTENT]", short: "Ensure the text between two markers", arguments: []string{"path", "name", "content"}, piped: "content",
			example: "ensure block /etc/hosts cluster --stdin < hosts.txt"},
		{use: "link PATH [TARGET]", short: "Ensure where a symlink points", arguments: []string{"path", "target"},
			example: "ensure link /srv/app/current releases/42"},
		{use: "tree PATH [SOURCE]", short: "Ensure that a directory mirrors another", arguments: []string{"path", "source"},
			example: "ensure tree /var/www/site ./public --purge --exclude '*.log'"},
	} {
		commands = append(commands, s.command())
	}
	return commands
}

func (s single) command() *cobra.Command {
	cmd := &cobra.Command{
		Use: s.use, Short: s.short, Example: "  " + strings.ReplaceAll(s.example, "\n", "\n  "),
		Long: s.short + ". Prints changed or unchanged.",
		Args: cobra.RangeArgs(len(strings.Fields(strings.Split(s.use, "[")[0]))-1, len(s.arguments)),
	}
	options := cli.AddOptions(cmd, slices.DeleteFunc(kind.New(cmd.Name()).Options(), func(o option.Option) bool {
		return o.Name == "state" || slices.Contains(s.arguments, o.Name)
	}))
	for i, word := range strings.Fields(s.use)[1:] {
		cli.Offer(cmd, s.arguments[i], strings.Trim(word, "[]"))
	}
	absent := cmd.Flags().Bool("absent", false, "remove it instead")
	piped := new(bool)
	if s.piped != "" {
		piped = cmd.Flags().Bool("stdin", false, fmt.Sprintf("read %s from standard input, which keeps it out of the process list", strings.ToUpper(s.piped)))
	}
	request, host := addRequestFlags(cmd), addHostFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		values := options.Values()
		values["kind"] = cmd.Name()
		for i, arg := range args {
			values[s.arguments[i]] = arg
		}
		if *absent {
			values["state"] = kind.Absent
		}
		if *piped {
			if err := s.readStdin(cmd.InOrStdin(), values); err != nil {
				return err
			}
		}
		spec, err := kind.Decode(values)
		if err != nil {
			return err
		}
		request.Specs = kind.List{spec}
		return host.with(cmd, func(ctx context.Context, host engine.Host) error {
			report, err := host.Apply(ctx, *request)
			if cli.Advise(cmd, report.Warnings, report.Advice); err != nil {
				return err
			}
			return errors.Join(printSingle(cmd, report.Resources[0]), checkVerdict(*request, report))
		})
	}
	return cmd
}

// maxInput bounds an apply file and what --stdin reads.
const maxInput = 64 << 20

func readInput(r io.Reader, name string) ([]byte, error) {
	data, err := input.Read(r, name, maxInput)
	if errors.Is(err, input.ErrTooLarge) {
		return nil, fmt.Errorf("%w; give large files as a source", err)
	}
	return data, err
}

func (s single) readStdin(stdin io.Reader, values map[string]any) error {
	if values[s.piped] != nil {
		return fmt.Errorf("give %s or --stdin, not both", strings.ToUpper(s.piped))
	}
	data, err := readInput(stdin, "standard input")
	text := string(data)
	if s.piped == "line" {
		text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
	}
	values[s.piped] = text
	return err
}

// printSingle keeps stdout to the one word that scripts test.
func printSingle(cmd *cobra.Command, result engine.Result) error {
	if cli.WantsJSON(cmd) {
		return cli.PrintJSON(cmd, result)
	}
	if len(result.Replaced) > 0 && result.Diff == "" {
		cmd.PrintErrf("%s: %s\n", result.Path, result.Detail)
	}
	for _, backup := range result.Backups {
		cmd.PrintErrln("backup:", backup)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s%s\n", result.Diff, verdict(result))
	return err
}
