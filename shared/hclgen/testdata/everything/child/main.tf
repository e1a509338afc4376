variable "secret" {}

output "echo" {
  value = var.secret
}

output "plain" {
  value = "x"
}
