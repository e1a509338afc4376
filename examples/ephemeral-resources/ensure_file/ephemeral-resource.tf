ephemeral "ensure_file" "join_token" {
  path = "/etc/cluster/join-token"
  wait = "5m"
}

resource "ensure_file" "agent_token" {
  path       = "/etc/agent/token"
  content_wo = ephemeral.ensure_file.join_token.content
}
