package kind

import (
	"errors"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/pyregexp"
)

// Line holds when the line is in the file exactly once.
type Line struct {
	Common
	Part
	Anchors
	Line   string
	Key    string
	Regexp string
	// Match is "key", "exact" or empty.
	Match string
	// OnMultiple is "error" (as is empty), "first", "last" or "all".
	OnMultiple  string
	IgnoreCase  bool
	Backrefs    bool
	RegionStart string
	RegionEnd   string
}

func (*Line) Kind() string { return "line" }

func (l *Line) Options() option.Set {
	return l.Common.options("The file. A symlink is followed.", option.Set{
		{Name: "line", Field: &l.Line,
			Doc: "The line, with no line end. It replaces the line that has the same key: its first word, which ends at white space or `=`."},
		{Name: "key", Field: &l.Key, Doc: "Replace the line that starts with these words, instead of going by the first word."},
		{Name: "regexp", Aliases: []string{"regex"}, Field: &l.Regexp, Doc: "Replace the line that matches this pattern, in Python's syntax."},
		{Name: "match", Choices: []string{"key", "exact"}, Field: &l.Match,
			Doc: "`exact` never replaces another line. `key` replaces by the first word, even one that usually repeats, such as `nameserver`."},
		{Name: "on_multiple", Choices: []string{"error", "first", "last", "all"}, Field: &l.OnMultiple,
			Doc: "When several lines match: `error` (the default), replace the `first` or the `last`, or collapse `all` into one."},
		{Name: "ignore_case", Field: &l.IgnoreCase, Doc: "Ignore case in the key and in every pattern."},
		{Name: "backrefs", Field: &l.Backrefs,
			Doc: "Expand `\\1` and `\\g<name>` in `line` from the match of `regexp`. With no match, nothing is added."},
		{Name: "region_start", Field: &l.RegionStart, Doc: "Match and insert only below the first line that matches this pattern."},
		{Name: "region_end", Field: &l.RegionEnd, Doc: "Match and insert only above the next line that matches this pattern, if there is one."},
	}, l.Anchors.options(), l.Part.options())
}

func (l *Line) check() error {
	errs := []error{
		l.Part.check(), l.Anchors.check(), checkPattern("regexp", l.Regexp),
		checkPattern("region_start", l.RegionStart), checkPattern("region_end", l.RegionEnd),
	}
	fault := func(name, message string) {
		errs = append(errs, &option.Error{Option: name, Err: option.Advice(message)})
	}
	switch {
	case strings.ContainsAny(l.Line, "\r\n"):
		fault("line", "must not hold a line end; use block for several lines")
	case l.Line == "" && l.Wanted():
		fault("line", "is required, and must not be empty")
	case l.Line == "" && l.Key == "" && l.Regexp == "":
		fault("line", "give {line}, {key} or {regexp} to say which line is meant")
	}
	if l.Key != "" && l.Regexp != "" {
		fault("regexp", "give only one of {key} and {regexp}")
	} else if l.Match == "exact" && l.Key+l.Regexp != "" {
		fault("match", `"exact" replaces no line, so it cannot go with {key} or {regexp}`)
	}
	if l.Backrefs && l.Regexp == "" {
		fault("backrefs", "needs {regexp}")
	} else if pattern, err := pyregexp.Compile(l.Regexp, false); l.Backrefs && err == nil {
		if _, err := pattern.Template(l.Line); err != nil {
			errs = append(errs, &option.Error{Option: "line", Err: err})
		}
	}
	return errors.Join(errs...)
}

func checkPattern(name, pattern string) error {
	if pattern == "" {
		return nil
	}
	if _, err := pyregexp.Compile(pattern, false); err != nil {
		return &option.Error{Option: name, Err: err}
	}
	return nil
}
