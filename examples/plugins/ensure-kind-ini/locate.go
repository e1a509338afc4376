package main

import (
	"errors"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// noValue is the value of a key that stands alone, such as skip-networking.
// No other value starts with a space.
const noValue = " "

type options struct {
	section, key, separator string
	value                   *string
	noValue                 bool
	inlineComments          bool
	ignoreCase              bool
}

func (editor) Locate(values map[string]any, removing bool) (kind.Setting, error) {
	o := options{inlineComments: true}
	err := option.Set{
		{Name: "section", Field: &o.section},
		{Name: "key", Aliases: []string{"option"}, Required: true, Field: &o.key},
		{Name: "value", Field: &o.value},
		{Name: "no_value", Field: &o.noValue},
		{Name: "separator", Choices: []string{"=", " = ", ": "}, Field: &o.separator},
		{Name: "inline_comments", Field: &o.inlineComments},
		{Name: "ignore_case", Field: &o.ignoreCase},
	}.Decode(values)
	if err != nil {
		return kind.Setting{}, err
	}
	if err := errors.Join(o.checkPlace(), o.checkValue(removing)); err != nil {
		return kind.Setting{}, err
	}

	setting := kind.Setting{Key: o.key, Address: kind.Address{"key": o.key}, Value: noValue}
	if o.section != "" {
		setting.Key, setting.Address["section"] = "["+o.section+"] "+o.key, o.section
	}
	if o.separator != "" {
		setting.Address["separator"] = o.separator
	}
	if !o.inlineComments {
		setting.Address["inline_comments"] = "false"
	}
	if o.ignoreCase {
		setting.Address["ignore_case"] = "true"
		setting.Key = fold(setting.Address, setting.Key)
	}
	if o.value != nil {
		setting.Value = *o.value
	}
	return setting, nil
}

// checkPlace accepts exactly the names that would be read back as they are.
func (o options) checkPlace() error {
	if name, _ := parseHeader("[" + o.section + "]"); name != o.section || hasControl(o.section) || strings.HasPrefix(o.section, "[") {
		return option.Errorf("section", "expected a name without its brackets, on one line, with no space around it")
	}
	if o.key == "" || parseEntry(o.key+" = x", true).key != o.key || hasControl(o.key) || strings.ContainsAny(o.key[:1], "[;#") {
		return option.Errorf("key", "expected a name on one line, with no = in it, no space around it, and none of [ ; # at its start")
	}
	return nil
}

func (o options) checkValue(removing bool) error {
	switch {
	case o.value == nil && !o.noValue && !removing:
		return option.Errorf("value", "is required, unless no_value is true")
	case o.value == nil:
		return nil
	case o.noValue:
		return option.Errorf("no_value", "give only one of value and no_value")
	case hasControl(*o.value) || trim(*o.value) != *o.value:
		return option.Errorf("value", "expected one line with no space around it")
	case parseEntry("key = "+*o.value, o.inlineComments).value != *o.value:
		return option.Errorf("value", "a ; or # after a space would start a comment; put the value in double quotes, or set inline_comments to false")
	}
	return nil
}

func hasControl(text string) bool { return strings.ContainsAny(text, "\r\n\x00") }
