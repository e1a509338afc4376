package perm

import (
	"strings"
	"syscall"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestAgreesWithChmod(t *testing.T) {
	lab := testlab.New(t)
	path := lab.Write("f", "")
	for text := range strings.FieldsSeq("644 0644 0 4755 u=rw,go=r a+x a+X go-rwx g=u o= u+s,g-w ug=rwX,o=rX u=rw+x-w") {
		for _, start := range []uint32{0o600, 0o751, 0o4711} {
			mode, err := Parse(text)
			if err != nil {
				t.Fatal(err)
			}
			var st syscall.Stat_t
			_ = syscall.Chmod(path, start)
			lab.MustRun("chmod", text, path)
			_ = syscall.Stat(path, &st)
			if got, want := Format(mode.Apply(start, false)), Format(uint32(st.Mode&0o7777)); got != want { //nolint:unconvert // 16 bits on macOS
				t.Errorf("%s on %04o gives %s, but chmod gives %s", text, start, got, want)
			}
		}
	}
}

func TestRefusesWhatIsNoMode(t *testing.T) {
	for text := range strings.FieldsSeq("0999 10000 rwx u u=z u=r, 0x1ff u=g,g=o") {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
