// Command ensure-module is the Ansible module for the host kinds.
package main

import (
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/hosttask"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
)

// version is set by the build.
var version = "dev"

func main() {
	crash.Guard()
	defer crash.Exit()
	protocol.ServeIfAsked()
	protocol.Main(version, hosttask.Tasks())
}
