resource "ensure_setting" "log_size" {
  path  = "/etc/docker/daemon.json"
  key   = "log-opts.max-size"
  value = "10m"
}

resource "ensure_setting" "mirrors" {
  path  = "/etc/containerd/config.toml"
  key   = ["plugins", "io.containerd.grpc.v1.cri", "registry", "mirrors", "docker.io", "endpoint"]
  value = ["https://mirror.example.com"]
}
