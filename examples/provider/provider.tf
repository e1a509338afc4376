terraform {
  required_providers {
    ensure = { source = "ensure-suite/ensure" }
  }
}

# Every setting is optional.
provider "ensure" {
  # Wait for another run that holds the apply lock, instead of failing at once.
  lock_timeout = "2m"
}
