// Command ensure-module is the Ansible module for the host kinds.
package main

import (
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/hosttask"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
)

func main() { protocol.Main(hosttask.Tasks()) }
