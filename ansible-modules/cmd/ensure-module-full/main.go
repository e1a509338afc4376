// Command ensure-module-full is ensure-module plus manifest, hcl and custom.
package main

import (
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/customtask"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/hcltask"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/hosttask"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/manifesttask"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// version is set by the build.
var version = "dev"

func main() {
	crash.Guard()
	defer crash.Exit()
	protocol.ServeIfAsked()
	tasks := hosttask.Tasks()
	tasks["manifest"] = manifesttask.Run
	tasks["object_info"] = manifesttask.ObjectInfo
	tasks["hcl"] = hcltask.Run
	tasks["custom"] = customtask.Run
	for _, name := range kind.Names() {
		tasks[name] = customtask.BuiltIn
	}
	tasks["batch"] = customtask.Batch
	tasks["drift"] = customtask.Drift
	protocol.Main(version, tasks)
}
