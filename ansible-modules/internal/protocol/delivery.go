package protocol

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/upload"
)

const (
	deliveryKey = "_ensure"
	// workDirVariable names the directory that the launcher left for the cache.
	workDirVariable = "ENSURE_WORK_DIR"
)

// A delivery is what the collection's action plugin sends beside a task's
// options. The plugin and the binary ship together, so its form is private.
type delivery struct {
	// Environment comes on stdin to stay out of the process list.
	Environment map[string]string `json:"environment"`
	Upload      *upload.Sources   `json:"upload"`
	// Helpers maps programs to their file names in the cache, by platform.
	Helpers map[string]map[string]string `json:"helpers"`
	Job     *job                         `json:"job"`

	// byPlugin is false for the bare module. Its noLog then proves no secret,
	// because Ansible also sets that for every task under no_target_syslog.
	byPlugin, noLog bool
}

// withhold keeps text out of the warnings of a bare module that may be under
// no_log. Ansible hides the rest of such a result, but prints those.
func (d delivery) withhold(result Result) Result {
	if d.noLog && !d.byPlugin && len(result.Warnings) > 0 {
		result.Warnings = []string{"a warning is withheld, as it may quote a secret; run the task without no_log and no_target_syslog to see it"}
	}
	return result
}

func (d delivery) setEnvironment() error {
	for name, value := range d.Environment {
		if err := os.Setenv(name, value); err != nil {
			return fmt.Errorf("environment variable %q: %w", name, err)
		}
	}
	return nil
}

// leaveCache returns to the task's directory, and gives the helpers' paths. The
// launcher starts the binary from inside the cache, so that renaming a parent
// cannot swap the directory that it checked for another.
func (d delivery) leaveCache() (helpers map[string]string, err error) {
	workDir, launched := os.LookupEnv(workDirVariable)
	if !launched {
		return nil, nil
	}
	helpers = map[string]string{}
	for name, files := range d.Helpers {
		helpers[name], err = filepath.Abs(files[runtime.GOOS+"_"+runtime.GOARCH])
		if err != nil {
			return nil, err
		}
	}
	if os.Chdir(workDir) != nil { // under become, the login user's home may be closed
		workDir = "/"
		if err := os.Chdir(workDir); err != nil {
			return nil, err
		}
	}
	_ = os.Unsetenv(workDirVariable)
	return helpers, os.Setenv("PWD", workDir)
}
