package builtin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/expand"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/record"
)

// A core is a series of ansible-core on which the tests prove the modules.
type core int

const (
	core216 core = iota + 1
	core217
	core219
	core220
)

// coreOf returns 0 for a version of any other series.
func coreOf(version string) core {
	inSeries := func(series string) bool { return strings.HasPrefix(version, series+".") }
	return core(1 + slices.IndexFunc([]string{"2.16", "2.17", "2.19", "2.20"}, inSeries))
}

type optionType int

const (
	// unserved options must keep their default.
	unserved optionType = iota
	text
	// pathText has its variables and a leading "~" expanded.
	pathText
	// account is text or a number.
	account
	boolean
	// raw options are checked by the module.
	raw
)

type option struct {
	name     string
	is       optionType
	aliases  []string
	fallback any
	// since is the first core that has the option.
	since core
}

// attributeOptions are those of every module that writes a file.
var attributeOptions = []option{
	{name: "mode", is: raw}, {name: "owner", is: account}, {name: "group", is: account}, {name: "unsafe_writes", is: boolean, fallback: false},
	{name: "seuser"}, {name: "serole"}, {name: "selevel"}, {name: "setype"}, {name: "attributes", aliases: []string{"attr"}},
}

// A task is one call of a module.
type task struct {
	core     core
	action   string
	settings Settings
	// options has every option of the module, as Ansible reports them under `invocation`.
	options map[string]any
	// given has the options that the task names. To Ansible, one that is null or false still excludes another.
	given map[string]bool
	// internal has Ansible's own keys, less their prefix.
	internal           map[string]any
	check, diff, noLog bool
	logged             bool
	// watch is started once the task is about to change the host.
	watch *record.Watch
}

// newTask separates the user's options from Ansible's keys.
func newTask(given Task) (*task, error) {
	t := &task{core: coreOf(given.Version), action: given.Action, settings: given.Settings, internal: map[string]any{}}
	decoder := json.NewDecoder(bytes.NewReader(given.Args))
	decoder.UseNumber()
	if decoder.Decode(&t.options) != nil || t.options == nil {
		return nil, errors.New("the arguments are not a JSON object")
	}
	for key, value := range t.options {
		if name, ok := strings.CutPrefix(key, "_ansible_"); ok {
			t.internal[name] = value
			delete(t.options, key)
		}
	}
	t.check, t.diff, t.noLog = t.internal["check_mode"] == true, t.internal["diff"] == true, t.internal["no_log"] == true
	t.watch = record.New(given.Settings, t.noLog)
	return t, nil
}

// readOptions converts the options and fills in the rest. It goes on after one
// that cannot be served, as a task that Ansible runs is still recorded.
func (t *task) readOptions(known []option) (err error) {
	unknown := maps.Clone(t.options)
	t.given = map[string]bool{}
	for _, o := range known {
		if o.since > t.core && t.core != 0 {
			continue
		}
		var value any
		given := 0
		for _, name := range append([]string{o.name}, o.aliases...) {
			if found, ok := t.options[name]; ok {
				value = found
				given++
			}
			delete(unknown, name)
		}
		t.options[o.name], t.given[o.name] = o.fallback, given > 0
		if given == 0 {
			continue
		}
		converted, ok := o.convert(value)
		t.options[o.name] = converted
		if !ok || given > 1 {
			err = fmt.Errorf("the option %s is not served with this value", o.name)
		}
	}
	if t.core >= core217 && t.internal["ignore_unknown_opts"] == true {
		return err
	}
	if len(unknown) > 0 {
		return fmt.Errorf("the option %s is unknown", slices.Min(slices.Collect(maps.Keys(unknown))))
	}
	return err
}

func (o option) convert(value any) (converted any, ok bool) {
	word, isText := value.(string)
	number, isNumber := value.(json.Number)
	switch {
	case value == nil:
		return nil, o.fallback == nil
	case strings.ContainsRune(word, utf8.RuneError): // it may stand for a byte that is not UTF-8
		return nil, false
	case o.is == boolean:
		word = strings.ToLower(fmt.Sprint(value))
		yes := slices.Contains([]string{"true", "yes", "on", "y", "t", "1"}, word)
		return yes, yes || slices.Contains([]string{"false", "no", "off", "n", "f", "0"}, word)
	case o.is == pathText && isText:
		word = expand.Path(word)
		return word, word != "" && word[0] != '~' && utf8.ValidString(word) && !strings.Contains(word, "\x00")
	case o.is == account && isNumber:
		return number.String(), isDigits(number.String())
	case o.is == unserved:
		return value, value == o.fallback
	}
	return value, isText || o.is == raw
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func (t *task) has(name string) bool { return t.options[name] != nil }

func (t *task) flag(name string) bool { return t.options[name] == true }

func (t *task) text(name string) string {
	text, _ := t.options[name].(string)
	return text
}

// A result is what a module prints.
type result = map[string]any
