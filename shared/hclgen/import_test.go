package hclgen_test

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func importPaths(t *testing.T, opts hclgen.ImportOptions, paths ...string) (code, warnings string) {
	t.Helper()
	host, err := engine.New(engine.Config{StateFile: t.TempDir() + "/state.json"})
	if err != nil {
		t.Fatal(err)
	}
	code, all, err := hclgen.ImportFrom(t.Context(), host, paths, opts)
	if err != nil {
		t.Fatal(err)
	}
	return code, strings.Join(all, "\n")
}

func labelsIn(code string) string {
	var labels []string
	for _, match := range regexp.MustCompile(`(?m)^resource "\w+" "(.*)"`).FindAllStringSubmatch(code, -1) {
		labels = append(labels, match[1])
	}
	return strings.Join(labels, " ")
}

func TestImportCarriesExactBytes(t *testing.T) {
	for content, want := range map[string]string{
		"":           `= ""`,
		"x\ny":       `content = "x\ny"`,
		"  a\n  b\n": "content = <<EOT\n  a\n  b\nEOT\n",
		"e\u0301":    `content_base64 = "ZcyB"`,
		"\xff":       `content_base64 = "/w=="`,
		"a\x00":      `content_base64 = "YQA="`,
	} {
		if code, _ := importPaths(t, hclgen.ImportOptions{}, files{"f": content}.write(t)); !strings.Contains(code, want) {
			t.Errorf("%q should give %s:\n%s", content, want, code)
		}
	}
}

func TestImportGivesEachPathOneLabelOfItsOwn(t *testing.T) {
	dir := files{"1/a.b": "", "1/a-b": "", "1/a_b": "", "1/a_b_2": "", "1/x.log": "", "1/cache/y": "", "1/sub/cache": ""}.write(t)
	code, _ := importPaths(t, hclgen.ImportOptions{Exclude: []string{"*.log", "/cache/"}}, dir+"/1/", dir+"/1/a.b")
	wantText(t, labelsIn(code), "_1 _1_a-b _1_a_b _1_a_b_2 _1_a_b_2_2 _1_sub _1_sub_cache")
}

func TestImportSaysWhatItLeavesOut(t *testing.T) {
	dir := files{"d/big": "12345", "d/e\u0301/inner": "", "d/key": "1234"}.write(t) + "/d"
	if err := errors.Join(syscall.Mkfifo(dir+"/pipe", 0o600), os.Chmod(dir+"/key", 0o600)); err != nil {
		t.Fatal(err)
	}
	code, warnings := importPaths(t, hclgen.ImportOptions{MaxSize: 4}, dir)
	wantText(t, labelsIn(code), "d d_key")
	wantError(t, errors.New(warnings), `big" is left out: it is larger than the limit of 4 bytes`, `e\u0301" is left out: Terraform would alter its name`,
		`pipe" is left out: it is not a file`, "Terraform's state: "+dir+"/key")
	if got := strings.Count(code, "is left out"); got != 3 {
		t.Errorf("the code should note 3 omissions, not %d:\n%s", got, code)
	}
}

func TestImportWarnsOfAPublicFileOnlyInsideAPrivateFolder(t *testing.T) {
	dir, err := os.MkdirTemp("/tmp", "import") // the test's own folder is inside a private one
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	file := dir + "/outer/inner/f"
	if err := errors.Join(os.MkdirAll(dir+"/outer/inner", 0o700), os.WriteFile(file, []byte("x"), 0o600),
		os.Chmod(dir, 0o755), os.Chmod(dir+"/outer/inner", 0o755), os.Chmod(file, 0o644)); err != nil {
		t.Fatal(err)
	}
	for mode, private := range map[os.FileMode]bool{0o755: false, 0o711: false, 0o750: true, 0o700: true} {
		if err := os.Chmod(dir+"/outer", mode); err != nil {
			t.Fatal(err)
		}
		for _, path := range []string{dir, dir + "/outer", dir + "/outer/inner", file} {
			if _, warnings := importPaths(t, hclgen.ImportOptions{}, path); strings.HasSuffix(warnings, file) != private {
				t.Errorf("%s, with the folder at %o: got the warnings %q", path, mode, warnings)
			}
		}
	}
}

func TestAnImportedTreePlansNoChange(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		tree := files{
			"text.conf": "a = ${A}\n\n\tb = %{b}\nEOT\n", "indented": "  a\n  b\n", "unended": "x\ny", "empty": "",
			"windows.ini": "\ufeffa\r\nb\r\n", "sub/binary": "\x00\xff\x1b", "sub/not-nfc": "e\u0301\n", "a \"${b}\" é": "x",
		}
		for name, content := range tree {
			tf.Write("app/"+name, content)
		}
		if err := errors.Join(
			os.Chmod(tf.Path("app/sub"), 0o750|os.ModeSticky), os.Chmod(tf.Path("app/unended"), 0o600), os.Symlink("gone", tf.Path("app/link")),
		); err != nil {
			t.Fatal(err)
		}
		code, _ := importPaths(t, hclgen.ImportOptions{ProviderBlocks: true}, tf.Path("app"))
		tf.Write("main.tf", code)
		wantValid(t, tf)
		if out := tf.Apply(); !strings.Contains(out.Stdout, "Plan: 11 to import, 0 to add, 0 to change, 0 to destroy.") {
			t.Fatalf("the plan should only import:\n%s", out)
		}
		tf.WantNoChanges()
		for name, content := range tree {
			wantText(t, tf.Read("app/"+name), content)
		}
	})
}
