package main

import (
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/plugin/plugintest"
)

type values = map[string]any

var port = values{"section": "db", "key": "port", "value": 5432}

func TestConformance(t *testing.T) {
	plugintest.Run(t, editor{},
		plugintest.Case{Name: "new file", Options: port, After: "[db]\nport = 5432\n"},
		plugintest.Case{Name: "replaced", Options: port,
			Before: "[web]\nport=80\n[db]\nport=1 ; why\n", After: "[web]\nport=80\n[db]\nport=5432 ; why\n"},
		plugintest.Case{Name: "already right", Options: port, Before: "[db]\n  port\t=5432", After: "[db]\n  port\t=5432"},
		plugintest.Case{Name: "no section", Options: values{"key": "port", "value": ""},
			Before: "; top\n[db]\nport = 1\n", After: "; top\nport =\n[db]\nport = 1\n"},
		plugintest.Case{Name: "no value", Options: values{"section": "db", "key": "quiet", "no_value": true},
			Before: "[db]\nquiet = 0\n", After: "[db]\nquiet\n"},
		plugintest.Case{Name: "had no value", Options: port, Before: "[db]\nport # why\n", After: "[db]\nport = 5432 # why\n"},
	)
}

func locate(t *testing.T, options values) kind.Setting {
	t.Helper()
	setting, err := editor{}.Locate(options, false)
	if err != nil {
		t.Fatal(err)
	}
	return setting
}

func TestSetFollowsTheFilesLayout(t *testing.T) {
	for name, test := range map[string]struct {
		options       values
		before, after string
	}{
		"new section":         {port, "a=1\n", "a=1\n\n[db]\nport=5432\n"},
		"after the last key":  {port, "[db]\n\ta = 1\n\n# web\n[web]\n", "[db]\n\ta = 1\n\tport = 5432\n\n# web\n[web]\n"},
		"only comments":       {port, "[db]\n;port = 1\n", "[db]\nport = 5432\n;port = 1\n"},
		"CRLF and a BOM":      {port, bom + "[db]\r\na=1\r\n", bom + "[db]\r\na=1\r\nport=5432\r\n"},
		"CR":                  {port, "[db]\ra=1\r", "[db]\ra=1\rport=5432\r"},
		"no final newline":    {port, "[db]\r\na=1", "[db]\r\na=1\r\nport=5432"},
		"Latin-1":             {port, "[db] ; caf\xe9\nport = \xff ; \xe9\n", "[db] ; caf\xe9\nport = 5432 ; \xe9\n"},
		"aligned":             {port, "[ db ]\nport    = 1  \n", "[ db ]\nport    = 5432  \n"},
		"colons":              {port, "[db]\nurl: http://a?b=c\n", "[db]\nurl: http://a?b=c\nport: 5432\n"},
		"was empty":           {port, "[db]\nport =\n", "[db]\nport = 5432\n"},
		"was empty, comment":  {port, "[db]\nport = ; why\n", "[db]\nport = 5432 ; why\n"},
		"repeated section":    {port, "[db]\nport=1\n[x]\n[db]\na=1\n", "[db]\nport=5432\n[x]\n[db]\na=1\n"},
		"equal copies":        {port, "[db]\nport=1\nport = 1\n", "[db]\nport=5432\nport = 5432\n"},
		"uneven indentation":  {port, "[db]\na = 1\n   port = 1\n", "[db]\na = 1\n   port = 5432\n"},
		"inside a long value": {port, "[db]\nenv =\n  port=1\n", "[db]\nenv =\n  port=1\nport = 5432\n"},
		"quoted semicolon":    {port, "[db]\nport = \"a ; b\" ; why\n", "[db]\nport = 5432 ; why\n"},
		"Windows path":        {port, "[db]\ndir=C:\\\nport=1\n", "[db]\ndir=C:\\\nport=5432\n"},
		"colour":              {values{"key": "fg", "value": "#fff"}, "fg = #000 # why\n", "fg = #fff # why\n"},
		"colon in the key":    {values{"key": "idmap config * : range", "value": "1-9"}, "idmap config * : range = 0\n", "idmap config * : range = 1-9\n"},
		"subsection":          {values{"section": `remote "a"`, "key": "url", "value": "b"}, "[remote \"a\"]\n\turl = a\n", "[remote \"a\"]\n\turl = b\n"},
		"case matters":        {port, "[db]\nPort=1\n", "[db]\nPort=1\nport=5432\n"},
		"case ignored":        {values{"section": "Db", "key": "port", "value": "2", "ignore_case": true}, "[DB]\nPort=1\n", "[DB]\nPort=2\n"},
		"case ignored, new":   {values{"section": "Db", "key": "Port", "value": "2", "ignore_case": true}, "[DB]\n", "[DB]\nPort = 2\n"},
		"separator":           {values{"key": "a", "value": "1", "separator": "="}, "", "a=1\n"},
		"no inline comments":  {values{"key": "a", "value": "x ; y", "inline_comments": false}, "a = 1 ; 2\n", "a = x ; y\n"},
	} {
		setting := locate(t, test.options)
		if got, err := (editor{}).Set([]byte(test.before), setting.Address, setting.Value); err != nil || string(got) != test.after {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.after)
		}
	}
}

func TestRemoveDropsOnlyAHeaderWithNothingLeft(t *testing.T) {
	for before, after := range map[string]string{
		"[db]\nport=1\nport=2\na=1\n":    "[db]\na=1\n",
		"[a]\n\n[db]\nport=1\n\n[b]\n":   "[a]\n\n[b]\n",
		"[db]\nport=1\n; why\n":          "[db]\n; why\n",
		"[db] ; why\nport=1\n":           "[db] ; why\n",
		"[db]\n":                         "[db]\n",
		"[db]\nport=1\n\n[db]\nport=1\n": "",
	} {
		if got, err := (editor{}).Remove([]byte(before), locate(t, port).Address); err != nil || string(got) != after {
			t.Errorf("%q: got %q, %v; want %q", before, got, err, after)
		}
	}
}

func TestSetRefusesWhatItCouldDamage(t *testing.T) {
	setting := locate(t, port)
	for content, want := range map[string]string{
		"[db]\nport=5432\nport=secret\n":  "lines 2 and 3 give the key different values",
		"[db]\nport = 5432\n  secret\n":   "lines 2 to 3 seem to be one value",
		"[db]\nport=secret \\\n--tls=1\n": "lines 2 to 3 seem to be one value",
		"\xff\xfe[\x00d\x00b\x00]\x00":    "UTF-16",
	} {
		_, err := editor{}.Set([]byte(content), setting.Address, setting.Value)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
		if value, _, _ := (editor{}).Get([]byte(content), setting.Address); value == setting.Value {
			t.Errorf("%q: Get says that the setting holds", content)
		}
	}
}

func TestLocateNamesTheBadOption(t *testing.T) {
	for _, test := range []struct {
		options values
		want    string
	}{
		{values{"value": "x"}, `"key": is required`},
		{values{"key": "a"}, `"value": is required`},
		{values{"key": "a", "valeu": "secret"}, `did you mean "value"`},
		{values{"key": "a", "value": true}, "quote it"},
		{values{"key": "a", "value": "secret\n[admin]"}, `"value": expected one line`},
		{values{"key": "a", "value": "secret ; b"}, "inline_comments"},
		{values{"key": "a", "value": "secret", "no_value": true}, "only one of"},
		{values{"key": "a=b", "value": "x"}, `"key": expected`},
		{values{"key": "#a", "value": "x"}, `"key": expected`},
		{values{"key": "", "value": "x"}, `"key": expected`},
		{values{"key": "a", "value": "x", "section": "[db]"}, `"section": expected`},
		{values{"key": "a", "value": "x", "section": "a\nb"}, `"section": expected`},
	} {
		_, err := editor{}.Locate(test.options, false)
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%v: got %v, want %q", test.options, err, test.want)
		}
	}
}
