# By name, or by NAMESPACE/NAME for a set that has a namespace.
terraform import ensure_manifest.shop shop
terraform import ensure_manifest.web shop/web
