# Every plan warns of hand edits to what Terraform, Ansible or `ensure` wrote.
check "no_drift" {
  data "ensure_drift" "host" {}

  assert {
    condition     = !data.ensure_drift.host.drifted
    error_message = "Changed by hand: ${join(", ", data.ensure_drift.host.paths)}"
  }
}
