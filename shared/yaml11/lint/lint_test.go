package lint

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

const (
	pod      = "apiVersion: v1\nkind: Pod\n"
	varsFile = "group_vars/all.yml"
)

func TestCheck(t *testing.T) {
	tests := []struct {
		name, file, text string
		want             []string
	}{
		{"values and keys", varsFile, "mode: 0755\non: 1\né: [22:22]", []string{"1:7 ansible octal 0755=493", "2:1 ansible boolean on=true", "3:5 ansible base60 22:22=1342"}},
		{"plain intent", varsFile, "become: yes\nreplicas: 3\nmode: '0644'\nnote: |\n  a: 0300\n", nil},
		{"an anchor once", varsFile, "a: &x 0300\nb: *x", []string{"1:7 ansible octal 0300=192"}},
		{"past what the consumer refuses", varsFile, "a: =\nb: 0300", []string{"1:4 ansible unreadable ==", "2:4 ansible octal 0300=192"}},
		{"a word among words", varsFile, "a: [se, no]\nflags: [yes, no]\nwhen: [ready, yes]", []string{"1:9 ansible boolean no=false"}},
		{"a task's environment", varsFile, "- environment: {USE_X: no, PORT: 80}", []string{"1:24 ansible boolean no=false"}},
		{"JSON", varsFile, `{"a": 1e3, "version": 1.10}`, nil},
		{"a vaulted file", "", "$ANSIBLE_VAULT;1.1;AES256\n0123\n4567\n", nil},

		{"file modes in a manifest", "", pod + "a: {defaultMode: 0644, mode: 0400, port: 22:22}", nil},
		{"a manifest in a playbook", varsFile, "- definition: {apiVersion: v1, kind: Pod, mode: 0400}", nil},
		{"labels", "", pod + "metadata: {labels: {a: true, b: 1.5, c: x, d: }}", []string{"3:24 kubernetes boolean true=true", "3:33 kubernetes number 1.5=1.5"}},
		{"containers", "", pod + "containers:\n- args: [80]\n  env: [{value: on}]\n  port: 80", []string{"4:10 kubernetes number 80=80", "5:17 kubernetes boolean on=true"}},
		{"names", "", pod + "metadata: {namespace: 2024, generation: 1}", []string{"3:23 kubernetes number 2024=2024"}},
		{"a Service's selector", "", "apiVersion: v1\nkind: Service\nspec: {selector: {v: 2}}", []string{"3:22 kubernetes number 2=2"}},
		{"a ConfigMap", "", "apiVersion: v1\nkind: ConfigMap\ndata: {mode: 0644}", []string{"3:14 kubernetes octal 0644=420"}},
		{"a schema of labels", "", pod + "properties: {matchLabels: {nullable: true}}", nil},

		{"each document's dialect", "", pod + "a: 22:22\n---\na: 22:22", []string{"5:4 unknown base60 22:22=1342"}},
		{"CloudFormation", "", "Resources:\n  B: {Type: AWS::S3::Bucket, Value: 0300, R: !Ref 010}", []string{"2:37 cloudformation octal 0300=192"}},
		{"a workflow", "", "on: push\njobs: {python-version: 3.10}", []string{"2:24 1.2 lost-digits 3.10=3.1"}},
		{"Helm values", "chart/values.yaml", "tag: 1e3", []string{"1:6 kubernetes exponent 1e3=1000"}},
		{"vars named like Helm values", "group_vars/all/values.yaml", "tag: 1e3", nil},
		{"a dialect comment", "", "# ensure-lint: dialect=terraform\na: 0300", []string{"2:4 terraform lost-digits 0300=300"}},

		{"ignore a line", varsFile, "a: 0300 # ensure-lint: ignore (it is octal)\r\nb: 0300", []string{"2:4 ansible octal 0300=192"}},
		{"ignore the next line", varsFile, "# ensure-lint: ignore\n# why\n\na: 0300\nb: 0300", []string{"5:4 ansible octal 0300=192"}},
		{"ignore some checks", varsFile, "a: [0300, 1:30, 1.10] # ensure-lint: ignore=octal, base60", []string{"1:17 ansible lost-digits 1.10=1.1"}},
		{"ignore in a file", varsFile, "a: 0300\nb: 1:30\n# ensure-lint: ignore-file=octal", []string{"2:4 ansible base60 1:30=90"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			findings, err := Check(tt.file, []byte(tt.text), "")
			var got []string
			for _, f := range findings {
				got = append(got, fmt.Sprintf("%d:%d %s %s %s=%s", f.Line, f.Column, f.Dialect, f.Check, f.Scalar, f.Value))
			}
			if diff := cmp.Diff(tt.want, got); err != nil || diff != "" {
				t.Errorf("%v\n%s", err, diff)
			}
		})
	}
}

func TestCheckRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"a: b: c":                          "f.yml:1:5: mapping values are not allowed",
		"a: 1 # ensure-lint: ignore=octel": `f.yml:1:6: unknown check "octel": expected one of`,
		"\n# ensure-lint: disable":         `f.yml:2:1: unknown directive "disable"`,
		"# ensure-lint: dialect=k8s":       `f.yml:1:1: unknown dialect "k8s"`,
	} {
		if _, err := Check("f.yml", []byte(text), ""); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestFixChangesNoOtherByte(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFFé😀 zip:   0644  # note\r\non: [12:30,22:22]\r\ncountry: &a  NO": "\uFEFFé😀 zip:   \"0644\"  # note\r\n\"on\": [\"12:30\",\"22:22\"]\r\ncountry: &a  \"NO\"",
		"\xff\xfea\x00:\x00 \x001\x00:\x000\x00":                               "\xff\xfea\x00:\x00 \x00\"\x001\x00:\x000\x00\"\x00",
		"zip: [x?y, \"\\/\", 010]":                                             "zip: [x?y, \"\\/\", \"010\"]",
		"a: 'x\u2028 y'\rzip: 010":                                             "a: 'x\u2028 y'\rzip: \"010\"",

		"gzip: off\ntimeout: 1:30":          "gzip: off\ntimeout: 1:30",
		"a: 2001-13-45\n  21:59:43":         "a: 2001-13-45\n  21:59:43",
		"zip: 0300 # ensure-lint: ignore\n": "zip: 0300 # ensure-lint: ignore\n",
	} {
		if got, _, err := Fix(varsFile, []byte(text), ""); err != nil || string(got) != want {
			t.Errorf("%q:\n got %q, %v\nwant %q", text, got, err, want)
		}
	}
}

func FuzzFix(f *testing.F) {
	for _, seed := range []string{"version: 2.10\non: [se, no]", "- file: {mode: 0644}", pod + "data: {a: &x 1}", "{% if x %}\na: {{ b }}", "%A\n---\n[::1]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		IsTemplate("f.yml", []byte(text))
		once, _, err := Fix(varsFile, []byte(text), "")
		if err != nil {
			return
		}
		if twice, _, err := Fix(varsFile, once, ""); err != nil || string(twice) != string(once) {
			t.Fatalf("%q became %q, then %q: %v", text, once, twice, err)
		}
	})
}

func TestFixOnlyAddsQuotesAndIsIdempotent(t *testing.T) {
	keys := rapid.SampledFrom([]string{"a", "mode", "version", "on", "010", "é", "timeout", "environment"})
	scalars := rapid.SampledFrom([]string{"0644", "644", "1.10", "08", "NO", "yes", "22:22", "1e3", "2001-12-14", "x", "=", "3", "y"})
	layouts := rapid.SampledFrom([]string{"- %s: %s # %s", "- {%s: [%s,%s]}", "- %s:\n    %s: &a %s", "- ? %s\n  : - %s\n    - %s"})
	rapid.Check(t, func(t *rapid.T) {
		var text string
		for range rapid.IntRange(1, 5).Draw(t, "entries") {
			text += fmt.Sprintf(layouts.Draw(t, "layout"), keys.Draw(t, "key"), scalars.Draw(t, "a"), scalars.Draw(t, "b")) + "\n"
		}
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
		d := rapid.SampledFrom(yaml11.Dialects()).Draw(t, "dialect")

		once, fixed, err := Fix("", []byte(text), d)
		if err != nil || strings.ReplaceAll(string(once), `"`, "") != text || len(once) != len(text)+2*len(fixed) {
			t.Fatalf("%q became %q: %v", text, once, err)
		}
		if twice, _, err := Fix("", once, d); err != nil || string(twice) != string(once) {
			t.Fatalf("%q became %q: %v", once, twice, err)
		}
	})
}

func TestRealFilesDrawNoFalseAlarm(t *testing.T) {
	corpus := testlab.Corpus(t, ".")
	var got []string
	files := 0
	err := filepath.WalkDir(corpus, func(path string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); err != nil || ext != ".yml" && ext != ".yaml" {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		files++
		findings, err := Check(path, data, "")
		for _, f := range findings {
			got = append(got, fmt.Sprintf("%s:%d: %s", filepath.Base(path), f.Line, f.Message))
		}
		return err
	})
	if err != nil || files == 0 || len(got) > 0 {
		t.Errorf("%d files, %v:\n%s", files, err, strings.Join(got, "\n"))
	}
}
