resource "ensure_group" "prod" {
  name     = "prod"
  children = ["web", "db"]

  vars = {
    ansible_user = "deploy"
    keep_backups = 14
  }
}
