# One server through its whole life. ./life runs it, and needs no cloud account.

terraform {
  required_providers {
    ensure = { source = "ensure-suite/ensure" }
  }
}

variable "size" {
  description = "A new size changes the machine in place, and its address is unknown meanwhile."
  type        = string
  default     = "small"
}

variable "image" {
  description = "A new image rebuilds the machine at the same address."
  type        = string
  default     = "v1"
}

module "web" {
  source = "./machine"
  size   = var.size
  image  = var.image
}

locals {
  ssh = {
    host = module.web.address
    # Nothing else would show that the machine at this address is a new one.
    instance_id     = module.web.id
    config_file     = module.web.ssh_config
    connect_timeout = "2s"
  }
}

resource "ensure_line" "no_passwords" {
  ssh  = local.ssh
  path = "~/etc/sshd_config"
  line = "PasswordAuthentication no"
  key  = "PasswordAuthentication"
}

resource "ensure_file" "motd" {
  ssh     = local.ssh
  path    = "~/etc/motd"
  content = "Managed by Terraform\n"
}

# The machine writes these two files while it boots.
data "ensure_file" "version" {
  ssh  = local.ssh
  path = "~/etc/version"
  wait = "1m"
}

ephemeral "ensure_file" "join_token" {
  ssh  = local.ssh
  path = "~/etc/join-token"
  wait = "1m"
}

# The token reaches this local file, and no plan or state.
resource "ensure_file" "join_token" {
  path       = "${path.module}/join-token"
  content_wo = ephemeral.ensure_file.join_token.content
}

output "version" {
  value = data.ensure_file.version.content
}
