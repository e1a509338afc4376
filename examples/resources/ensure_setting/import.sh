# The ID is the path, a colon and the key with dots.
terraform import ensure_setting.log_size /etc/docker/daemon.json:log-opts.max-size
