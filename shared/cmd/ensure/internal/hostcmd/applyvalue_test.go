package hostcmd

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

func readResource(resource string) (map[string]any, error) {
	f, err := readApplyFile("-", strings.NewReader(`{"resources": [`+resource+"]}"))
	if err != nil {
		return nil, err
	}
	return kind.Encode(f.specs[0]), nil
}

func TestAModeConvertedToBase10IsNeverTakenForItsDigits(t *testing.T) {
	modes := []int{
		0o400, 0o440, 0o444, 0o500, 0o550, 0o555, 0o600, 0o604, 0o640, 0o644, 0o660, 0o664, 0o666, 0o700, 0o710, 0o711,
		0o744, 0o750, 0o751, 0o755, 0o770, 0o775, 0o777, 0o1770, 0o1777, 0o2750, 0o2755, 0o2770, 0o2775, 0o4750, 0o4755,
	}
	for name, layout := range map[string]string{
		"mode":     `{"kind": "dir", "path": "d", "mode": %s}`,
		"dir_mode": `{kind: tree, path: d, source: s, dir_mode: %s}`,
	} {
		for _, mode := range modes {
			_, err := readResource(fmt.Sprintf(layout, fmt.Sprint(mode)))
			if err == nil || !strings.Contains(err.Error(), fmt.Sprintf(`"%04o"`, mode)) {
				t.Errorf("%s: %d gave %v; want a refusal that shows %04o", name, mode, err, mode)
			}
			digits := fmt.Sprintf("%o", mode)
			if got, err := readResource(fmt.Sprintf(layout, digits)); err != nil || got[name] != digits {
				t.Errorf("%s: %s gave %v, %v", name, digits, got[name], err)
			}
		}
	}
	for _, mode := range []string{`"416"`, "0416", "!!str 416", "0"} {
		if _, err := readResource("{kind: dir, path: d, mode: " + mode + "}"); err != nil {
			t.Errorf("%s: %v", mode, err)
		}
	}
}

func TestRefusalsInAnApplyFile(t *testing.T) {
	for resource, want := range map[string]string{
		"{kind: dir, path: d, mode: 416}":                   `416 could mean "0416" or, read in base 10, "0640"`,
		"{kind: line, path: f, line: a ro,owner}":           `option "owner": has no value`,
		"{kind: line, path: f, line: a, owner: }":           `option "owner": has no value`,
		"{kind: setting, path: f, key: k, value: {o: a,b}}": "an entry has no value",
		"{kind: plugin, path: f, flags: ro,noexec}":         "an unknown key has no value",
		"{kind: plugin, path: f, options: {flags: a,b}}":    "an entry has no value",
	} {
		if _, err := readResource(resource); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", resource, err, want)
		}
	}
}

func TestAMergeKeyChangesNoValue(t *testing.T) {
	for _, text := range []string{"0000-00-00", "0x_", "1:30", "no", "<<"} {
		got, err := readResource("{<<: {kind: file}, <<: [{path: f, content: x}], content: " + text + "}")
		if err != nil || got["content"] != text {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestAnOptionOfAnyTypeKeepsItsType(t *testing.T) {
	read := func(text string) (any, error) {
		doc, err := yaml11.LoadCore12WithMerges("f", []byte("value: "+text))
		if err != nil {
			t.Fatal(err)
		}
		return (&applyFile{}).optionValue(doc.Root.Pairs[0], option.Option{Name: "value", Field: new(any)})
	}
	got, err := read(`{a: [1.10, 0x1F, 123456789012345678901234567890, "3"], on: yes, t: true, z: null, d: 2001-12-14}`)
	want := map[string]any{
		"a":  []any{json.Number("1.10"), json.Number("31"), json.Number("123456789012345678901234567890"), "3"},
		"on": "yes", "t": true, "z": nil, "d": "2001-12-14",
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	for _, text := range []string{"0644", "[+49]", ".inf", ""} {
		if got, err := read(text); err == nil {
			t.Errorf("%q gave %v; want a refusal", text, got)
		}
	}
}
