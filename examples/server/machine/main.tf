# Stands in for a cloud's machine, such as an aws_instance. Its disk is the folder .vm.

variable "size" {
  type = string
}

variable "image" {
  type = string
}

resource "terraform_data" "machine" {
  triggers_replace = var.image
  input            = { address = "web1", size = var.size }

  provisioner "local-exec" {
    command = "sh machine/vm create ${var.image}"
  }

  provisioner "local-exec" {
    when    = destroy
    command = "sh machine/vm remove"
  }
}

output "id" {
  value = terraform_data.machine.id
}

output "address" {
  value = terraform_data.machine.output.address
}

output "ssh_config" {
  value = "${path.module}/ssh_config"
}
