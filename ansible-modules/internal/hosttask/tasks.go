// Package hosttask holds the modules for the host kinds, batch and drift.
package hosttask

import (
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Tasks returns this package's modules by their `kind`.
func Tasks() map[string]protocol.Task {
	tasks := map[string]protocol.Task{"batch": Runner{}.Batch, "drift": Runner{}.Drift}
	for _, name := range kind.Names() {
		tasks[name] = Runner{}.Resource
	}
	return tasks
}

// A Runner runs tasks on this host's engine.
type Runner struct {
	// Plugins finds kinds that are not built in. It may be nil.
	Plugins kind.Plugins
}

// Options returns all the options of one of the modules in Tasks.
func Options(module string) option.Set {
	switch module {
	case "batch":
		return new(batch).options()
	case "drift":
		return new(driftTask).options()
	}
	return resourceOptions(kind.New(module), new(settings))
}

// settings are the options that belong to a task rather than to a resource.
type settings struct {
	config engine.Config
	// remoteSrc is acted on by the action plugin, which then sends no upload.
	remoteSrc bool
}

func (s *settings) options(withSource bool) option.Set {
	set := s.config.Options()
	if withSource {
		set = append(set, option.Option{Name: "remote_src", Field: &s.remoteSrc,
			Doc: "Read `source` on the target instead of the controller."})
	}
	return set
}

func (r Runner) open(config engine.Config) (engine.Host, error) {
	config.Manager, config.Command, config.Plugins = "ansible", "ansible", r.Plugins
	return engine.New(config)
}
