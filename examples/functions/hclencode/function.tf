locals {
  settings = {
    greeting = "Hello, $${name}"
    ports    = [80, 443]
  }
}

# settings = {
#   greeting = "Hello, $${name}"
#   ports    = [80, 443]
# }
output "tfvars" {
  value = "settings = ${provider::ensure::hclencode(local.settings)}\n"
}
