variable "kubeconfig" {
  type = string
}

provider "ensure" {
  kubernetes {
    kubeconfig = var.kubeconfig
  }
}

# Any number of documents, in any order.
resource "ensure_manifest" "shop" {
  name    = "shop"
  content = <<-YAML
    apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: web
      namespace: shop
    ---
    apiVersion: v1
    kind: Namespace
    metadata:
      name: shop
  YAML
}

# Files are read as they are, and stay out of Terraform's state.
resource "ensure_manifest" "web" {
  name          = "web"
  namespace     = "shop"
  paths         = ["${path.module}/manifests"]
  ignore_fields = ["Deployment/web:spec.replicas"]

  depends_on = [ensure_manifest.shop]
}
