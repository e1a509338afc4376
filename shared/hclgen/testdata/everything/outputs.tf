locals {
  url = "db://admin:${var.password}@db"
}

resource "terraform_data" "login" {
  input = var.password
}

module "child" {
  source = "./child"
  secret = var.password
}

output "defaults" {
  description = <<-EOT
    Every default,
    for "$${comparison}"
  EOT
  value       = [var.notes, var.script, var.flush_left, var.seconds, var.wrapped, var.numbers, var.tags, var.overridden, var.from_json]
}

output "marked" {
  description = "Marked by its author"
  value       = "x"
  sensitive   = true
}

output "through_local" {
  value = local.url
}

output "through_resource" {
  value = terraform_data.login.input
}

output "through_child" {
  value = module.child.echo
}

output "through_function" {
  value = sensitive("x")
}

output "beside_secret" {
  value = [terraform_data.login.id, module.child.plain, nonsensitive(var.password)]
}

output "session" {
  value     = var.token
  ephemeral = true
}

output "legacy" {
  value      = "x"
  deprecated = "use defaults"
}
