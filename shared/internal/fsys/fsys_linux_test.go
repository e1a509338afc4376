package fsys

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestNoComponentMayBeASymlink(t *testing.T) {
	lab := testlab.New(t)
	lab.Write("real/f", "")
	for link, target := range map[string]string{"swapped": "real", "real/link": "f"} {
		if err := os.Symlink(target, lab.Path(link)); err != nil {
			t.Fatal(err)
		}
	}
	for name, open := range map[string]func(string, int) (int, error){"openat2": openNoFollow, "older kernels": openStepwise} {
		for path, opens := range map[string]bool{"/": true, "real/f": true, "swapped/f": false, "real/link": false} {
			fd, err := open(lab.Path(path), unix.O_RDONLY|unix.O_NOFOLLOW)
			if (err == nil) != opens {
				t.Errorf("%s: opening %s gives %v", name, path, err)
			}
			_ = unix.Close(fd)
		}
	}
	if err := (NewFile{Path: lab.Path("swapped/new"), Attrs: Private}).Create(t.Context(), strings.NewReader("")); err == nil {
		t.Error("a file was created through a symlink")
	}
}
