data "ensure_module_call" "instances" {
  source = "./modules/instances"
  name   = "web"
}

# A snippet for the module's README.
output "usage" {
  value = data.ensure_module_call.instances.hcl
}

output "optional_inputs" {
  value = [for input in data.ensure_module_call.instances.variables : input.name if !input.required]
}
