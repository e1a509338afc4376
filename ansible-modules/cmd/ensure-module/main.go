// Command ensure-module is the Ansible module for the host kinds.
package main

import (
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/hosttask"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/transport"
	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
)

// version is set by the build.
var version = "dev"

func main() {
	defer crash.Exit()
	transport.RunIfAsked() // before Guard, whose limit on core files a play's commands would inherit
	crash.Guard()
	protocol.ServeIfAsked()
	protocol.Main(version, hosttask.Tasks())
}
