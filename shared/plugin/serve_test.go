package plugin

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestAFaultyCallFailsAloneAndQuotesNothing(t *testing.T) {
	f := newFolder(t)
	editor := f.editor(f.set())
	for value, want := range map[string]string{
		"refuse":  "line 3: refused",
		"panic":   "the plugin panicked at fixture_test.go:",
		"overrun": "index out of range",
		"garble":  "Get does not return the value that Set wrote",
	} {
		_, err := editor.Set(nil, nil, value)
		wantError(t, err, want)
	}
	_, err := editor.Remove([]byte("stubborn"), nil)
	wantError(t, err, "Get still finds the setting")
	_, err = editor.Remove([]byte("fine"), nil)
	must(t, err)
}

func TestOptionsArriveWithoutLoss(t *testing.T) {
	f := newFolder(t)
	editor := f.editor(f.set())
	setting, err := editor.Locate(map[string]any{"a": []any{int64(1) << 60, 1.0, nil, true}}, false)
	if want := `{"1152921504606846976", "1.0", interface {}(nil), true}`; err != nil || !strings.Contains(setting.Address["options"], want) {
		t.Errorf("got %s, %v; want %s", setting.Address["options"], err, want)
	}
	_, err = editor.Locate(map[string]any{"value": "secret\xff"}, false)
	wantError(t, err, `option "value": expected UTF-8`)
}

func TestAPluginRunByHandSaysWhatItIs(t *testing.T) {
	out, err := exec.Command(os.Args[0], "as-plugin").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "is a plugin for ensure (protocol 1)") {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestAPluginEndsWithItsInputWhereNoGuardRuns(t *testing.T) {
	cmd := exec.Command(os.Args[0], "as-plugin")
	cmd.Env = []string{handshake.MagicCookieKey + "=" + handshake.MagicCookieValue, "TMPDIR=" + t.TempDir()}
	must(t, cmd.Run())
}
