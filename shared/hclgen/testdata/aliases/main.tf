terraform {
  required_providers {
    ensure = {
      source                = "ensure-suite/ensure"
      configuration_aliases = [ensure.peer]
    }
  }
}

data "ensure_module_call" "with_default" {
  source = path.module
}

data "ensure_module_call" "with_alias" {
  provider = ensure.peer
  source   = path.module
}
