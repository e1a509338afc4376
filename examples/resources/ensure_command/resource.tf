resource "ensure_command" "deploy_key" {
  name    = "deploy-key"
  argv    = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "/etc/deploy_key"]
  creates = "/etc/deploy_key"
  timeout = "1m"
}
