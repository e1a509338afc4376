# The ID is the path, a colon and the kind. The next apply adds the options.
terraform import ensure_custom.memory_limit /etc/php/php.ini:ini
