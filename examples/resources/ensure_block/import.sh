# The ID is the path, a colon and the block's name.
terraform import ensure_block.cluster /etc/hosts:cluster
