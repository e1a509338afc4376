package kind

import (
	"errors"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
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
	return PartOptions(&l.Common, &l.Part, option.Set{
		{Name: "line", Field: &l.Line,
			Doc: "The line, with no line end. It replaces the line that has the same key: the words before `=`, or else its first word."},
		{Name: "key", Field: &l.Key, Doc: "Replace the line that starts with these words, instead of guessing the key."},
		{Name: "regexp", Aliases: []string{"regex"}, Field: &l.Regexp, Doc: "Replace the line that matches this pattern, in Python's syntax."},
		{Name: "match", Choices: []string{"key", "exact"}, Field: &l.Match,
			Doc: "`exact` never replaces another line. `key` replaces by the guessed key with no warning, even one that usually repeats, such as `nameserver`."},
		{Name: "on_multiple", Choices: []string{"error", "first", "last", "all"}, Field: &l.OnMultiple,
			Doc: "When several lines match: `error` (the default), make the `first` or the `last` ours, or collapse `all` into one in each section."},
		{Name: "ignore_case", Field: &l.IgnoreCase, Doc: "Ignore case in the key and in every pattern."},
		{Name: "backrefs", Field: &l.Backrefs,
			Doc: "Expand `\\1` and `\\g<name>` in `line` from the match of `regexp`. With no match, nothing is added."},
		{Name: "region_start", Field: &l.RegionStart, Doc: "Match and insert only below the first line that matches this pattern."},
		{Name: "region_end", Field: &l.RegionEnd, Doc: "Match and insert only above the next line that matches this pattern, if there is one."},
	}, anchorOptions(&l.Anchors))
}

func (l *Line) check() error {
	errs := []error{
		checkPart(&l.Common, &l.Part), checkAnchors(&l.Anchors), checkPattern("regexp", l.Regexp),
		checkPattern("region_start", l.RegionStart), checkPattern("region_end", l.RegionEnd),
	}
	switch line := strings.TrimPrefix(l.Line, text.BOM); {
	case strings.ContainsAny(line, "\r\n"):
		errs = append(errs, option.Errorf("line", "must not hold a line end; use block for several lines"))
	case line == "" && l.Wanted():
		errs = append(errs, need(&l.Common, "line", false))
	case line == "" && l.Key == "" && l.Regexp == "":
		errs = append(errs, fault("line", "give {line}, {key} or {regexp} to say which line is meant"))
	}
	switch {
	case l.Key != "" && l.Regexp != "":
		errs = append(errs, fault("regexp", "give only one of {key} and {regexp}"))
	case l.Match == "exact" && l.Key+l.Regexp != "":
		errs = append(errs, fault("match", `"exact" replaces no line, so it cannot go with {key} or {regexp}`))
	}
	if l.Backrefs {
		errs = append(errs, checkBackrefs(l))
	}
	return errors.Join(errs...)
}

func checkBackrefs(l *Line) error {
	if l.Regexp == "" {
		return fault("backrefs", "needs {regexp}")
	}
	if pattern, err := text.Compile(l.Regexp, false); err == nil {
		if _, err := pattern.Template(l.Line); err != nil {
			return &option.Error{Option: "line", Err: err}
		}
	}
	return nil
}
