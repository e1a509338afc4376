package input_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

func TestText(t *testing.T) {
	for data, want := range map[string]string{
		"":                         "",
		"\ufeff":                   "",
		"a":                        "a",
		"\ufeffé\r\n":              "é\r\n",
		"\ufeffcaf\xe9":            "caf\xe9",
		"\xff\xfe\x3d\xd8\x00\xde": "😀",
		"\xfe\xff\x00\xe9":         "é",
		"\xff\xfea\x00b":           "a\ufffd",
	} {
		if got := string(input.Text([]byte(data))); got != want {
			t.Errorf("%q: got %q, want %q", data, got, want)
		}
	}
}

func TestReadTakesExactlyTheLimit(t *testing.T) {
	for _, limit := range []int{0, 1, 511, 512, 513, 5000, 32<<20 + 1, 33 << 20} {
		data := []byte(strings.Repeat("0123456", limit/7+1))
		for _, wrap := range []func(io.Reader) io.Reader{iotest.HalfReader, iotest.DataErrReader} {
			got, err := input.Read(wrap(bytes.NewReader(data[:limit])), "x", int64(limit))
			if err != nil || !bytes.Equal(got, data[:limit]) {
				t.Errorf("%d bytes: got %d, %v", limit, len(got), err)
			}
			if _, err := input.Read(wrap(bytes.NewReader(data[:limit+1])), "x", int64(limit)); !errors.Is(err, input.ErrTooLarge) {
				t.Errorf("one byte over %d: got %v", limit, err)
			}
		}
	}
}

func TestATruncatedStreamIsAnError(t *testing.T) {
	r := io.MultiReader(strings.NewReader("a"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := input.Read(r, "x", 10); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestRefusingIsCheap(t *testing.T) {
	const limit = 128 << 20
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	sparse := filepath.Join(t.TempDir(), "sparse")
	if err := errors.Join(os.WriteFile(sparse, nil, 0o600), os.Truncate(sparse, 4<<30)); err != nil {
		t.Fatal(err)
	}
	for path, most := range map[string]uint64{sparse: 1 << 20, "/dev/zero": 80 << 20} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := input.ReadFile(path, limit)
		runtime.ReadMemStats(&after)
		if err == nil || err.Error() != path+" is larger than the limit of 128 MiB" {
			t.Errorf("%s: got %v", path, err)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > most {
			t.Errorf("%s: allocated %d bytes, want at most %d", path, used, most)
		}
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("%s is left", left[0])
	}
}
