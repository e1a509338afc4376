# The ID is the path, a colon and the key.
terraform import ensure_line.port /etc/ssh/sshd_config:Port
