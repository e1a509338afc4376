package launch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/install"
)

// knownPlatform also keeps the target from naming any other file of this machine.
var knownPlatform = regexp.MustCompile(`^[a-z]+_[a-z0-9]+$`)

// A module is one build of ensure-module.
type module struct {
	file *os.File
	size int64
	// build describes it to the script: its name in the cache, its CRC and its size.
	build string
}

func openModule(target string) (*module, error) {
	platform, uname, _ := strings.Cut(target, " ")
	if !knownPlatform.MatchString(platform) {
		return nil, fmt.Errorf("the target is %q; ensure runs on Linux and macOS, on amd64 and arm64", uname)
	}
	dirs, err := moduleDirs()
	if err != nil {
		return nil, err
	}
	base := "ensure-module_" + platform
	for _, dir := range dirs {
		file, err := os.Open(filepath.Join(dir, base))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		m, err := describe(file, base)
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		return m, nil
	}
	return nil, fmt.Errorf("there is no %s in %s; install a build that has it, or set ENSURE_MODULE_DIR", base, strings.Join(dirs, " or "))
}

// described holds the build of each module that was read, by its path, since
// reading one costs more than a login, and a fleet needs it for every host.
var described = struct {
	sync.Mutex
	byPath map[string]description
}{byPath: map[string]description{}}

type description struct {
	info  fs.FileInfo
	build string
}

func describe(file *os.File, base string) (*module, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	described.Lock()
	defer described.Unlock()
	known := described.byPath[file.Name()]
	if !os.SameFile(known.info, info) || known.info.Size() != info.Size() || !known.info.ModTime().Equal(info.ModTime()) {
		digest, sum := sha256.New(), &cksum{}
		if _, err := io.Copy(io.MultiWriter(digest, sum), file); err != nil {
			return nil, err
		}
		known = description{info, fmt.Sprintf("%s-%x:%d:%d", base, digest.Sum(nil), sum.value(), sum.size)}
		described.byPath[file.Name()] = known
	}
	return &module{file, info.Size(), known.build}, nil
}

func moduleDirs() ([]string, error) {
	if dir := os.Getenv("ENSURE_MODULE_DIR"); dir != "" {
		return []string{dir}, nil
	}
	dir, err := install.Dir()
	if err != nil {
		return nil, fmt.Errorf("cannot find the modules beside this program; set ENSURE_MODULE_DIR: %w", err)
	}
	return []string{filepath.Join(dir, "modules"), install.Lib(dir, "modules")}, nil
}
