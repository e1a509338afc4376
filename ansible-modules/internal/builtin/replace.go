package builtin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/builtin/internal/pattern"
)

var replaceOptions = slices.Concat(editOptions, []option{
	{name: "regexp", is: text}, {name: "replace", is: text, fallback: ""}, {name: "after", is: text}, {name: "before", is: text},
	{name: "encoding", fallback: "utf-8"},
})

func runReplace(ctx context.Context, t *task) (result, error) {
	if !t.has("regexp") {
		return nil, errors.New("a required option is missing")
	}
	d, err := t.openDocument()
	if err != nil {
		return nil, err
	}
	above, section, below, err := t.splitAtBounds(d.text)
	if err != nil {
		return nil, err
	}
	p, err := pattern.Compile(t.text("regexp"), pattern.Flags{Multiline: true})
	if err != nil {
		return nil, err
	}
	replaced, count, err := p.ReplaceAll(section, t.text("replace"))
	if err != nil {
		return nil, err
	}

	r := result{"rc": 0}
	e := edit{text: above + replaced + below, changed: replaced != section}
	if e.changed {
		e.msg = fmt.Sprintf("%d replacements made", count)
	}
	if e.changed && t.diff {
		r["diff"] = result{"before": d.text, "after": e.text, "before_header": t.text("path"), "after_header": t.text("path")}
	}
	if _, err := t.save(ctx, d, &e); err != nil {
		return nil, err
	}
	r["changed"], r["msg"] = e.changed, e.msg
	return r, nil
}

// splitAtBounds finds the section between the patterns after and before. With
// both it is as short as can be, and with one as long.
func (t *task) splitAtBounds(text string) (above, section, below string, err error) {
	after, before := t.text("after"), t.text("before")
	between := "(?P<between>.*)"
	switch {
	case after == "" && before == "":
		return "", text, "", nil
	case after != "" && before != "":
		between = "(?P<between>.*?)"
	}
	p, err := pattern.Compile(after+between+before, pattern.Flags{DotAll: true})
	if err != nil {
		return "", "", "", err
	}
	match, err := p.Search(text)
	if match == nil {
		return "", "", "", errors.Join(err, errors.New("after or before is not found"))
	}
	return match.Around("between")
}
