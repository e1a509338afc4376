package cli

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// advice gives the command line's words for each phrase in which a library
// names options. Whole phrases are matched, since a lone name may be a word of
// the user's path or file.
var advice = map[string]string{
	"give exactly one of content, content_base64 and source":                        "give exactly one of CONTENT, --stdin, --content-base64 and --source",
	"give at least one of mode, owner and group":                                    "give at least one of MODE, --owner and --group",
	"give only one of insert_after and insert_before":                               "give only one of --insert-after and --insert-before",
	"give line, key or regexp to say":                                               "give LINE, --key or --regexp to say",
	"give only one of key and regexp":                                               "give only one of --key and --regexp",
	"cannot go with key or regexp":                                                  "cannot go with --key or --regexp",
	"needs regexp":                                                                  "needs --regexp",
	"no line matches region_start":                                                  "no line matches --region-start",
	`set match = "exact" to add the line, or key or regexp to say`:                  "use --match exact to add the line, or --key or --regexp to say",
	"set on_multiple to first, last or all, or narrow the match with key or regexp": "set --on-multiple to first, last or all, or narrow the match with --key or --regexp",
	"when create is false or backrefs is set":                                       "under --create=false or --backrefs",
	"set recursive to remove all of it":                                             "use --recursive to remove all of it",
	"set takeover to move the claim":                                                "use --takeover to move the claim",
	"anyone may read it; set mode":                                                  "anyone may read it; set --mode",
	"but not replace it, set in_place":                                              "but not replace it, use --in-place",
	"set in_place to accept that":                                                   "use --in-place to accept that",
	"(set state_file or lock_file)":                                                 "(set --state-file or --lock-file)",
	"(set state_file, or record = false)":                                           "(set --state-file, or --record=false)",
	"queue_timeout has passed":                                                      "--queue-timeout has passed",
	"(see connect_timeout)":                                                         "(see --ssh-timeout)",

	"move it here with takeover":                                "move it here with --takeover",
	"allow force_conflicts, or list the field in ignore_fields": "use --force-conflicts, or list the field in --ignore-fields",
	"allow recreate to delete it":                               "use --recreate to delete it",
	"ignore_fields has":                                         "--ignore-fields has",
	"create_only changes no object":                             "--create-only changes no object",
	"create_only never changes an object":                       "--create-only never changes an object",
	"cannot go with recreate":                                   "cannot go with --recreate",
	"set context to one of":                                     "set --context to one of",
	"set namespace to one where":                                "set --namespace to one where",
}

const spellingPrefix = "spelling of "

// Offer records that cmd takes an option otherwise than as the flag of its
// name: as an argument such as "PATH", or as another flag.
func Offer(cmd *cobra.Command, name, spelling string) {
	if cmd.Annotations == nil {
		cmd.Annotations = map[string]string{}
	}
	cmd.Annotations[spellingPrefix+name] = spelling
}

// Explain returns err's message, with each option named as cmd takes it.
// Options that cmd has no flag for, as those of an apply file, keep their names.
func Explain(cmd *cobra.Command, err error) string {
	message := err.Error()
	// A fault of the SSH settings comes as plain text, after the target's name.
	if _, ok := errors.AsType[*option.Error](err); ok || strings.HasPrefix(message, "ssh ") {
		subject := regexp.MustCompile(`(?m)^(ssh \S+: )?option "(\w+)":`)
		message = subject.ReplaceAllStringFunc(message, func(written string) string {
			parts := subject.FindStringSubmatch(written)
			target, name := parts[1], parts[2]
			if spelling, ok := cmd.Annotations[spellingPrefix+name]; ok {
				return target + spelling + ":"
			}
			if cmd.Flags().Lookup(flagName(name)) != nil {
				return target + "--" + flagName(name) + ":"
			}
			return written
		})
	}
	return advise(cmd, message)
}

// advise rewords the advice in a message, and passes over quoted text.
func advise(cmd *cobra.Command, message string) string {
	pattern := `"(?:[^"\\\n]|\\.)*"|--key '.*'`
	for _, phrase := range slices.Sorted(maps.Keys(advice)) {
		if strings.Contains(message, phrase) && hasFlags(cmd, advice[phrase]) {
			pattern += "|" + regexp.QuoteMeta(phrase)
		}
	}
	return regexp.MustCompile(pattern).ReplaceAllStringFunc(message, func(found string) string {
		return cmp.Or(advice[found], found)
	})
}

func hasFlags(cmd *cobra.Command, text string) bool {
	return !slices.ContainsFunc(regexp.MustCompile(`--[a-z0-9-]+`).FindAllString(text, -1), func(flag string) bool {
		return cmd.Flags().Lookup(flag[2:]) == nil
	})
}
