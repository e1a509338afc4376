variable "instance_type" {
  description = "EC2 instance type"
  type        = string
  default     = "t3.micro"
}

variable "instance_counts" {
  description = "Number of instances to create"
  type        = number
  default     = 2
}

resource "terraform_data" "instance" {
  count = var.instance_counts
  input = var.instance_type
}

output "instance_arns" {
  value = terraform_data.instance[*].id
}
