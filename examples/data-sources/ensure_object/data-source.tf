variable "kubeconfig" {
  description = "The path of a kubeconfig file."
  type        = string
}

provider "ensure" {
  kubernetes {
    kubeconfig = var.kubeconfig
  }
}

# The read waits until the load balancer has an address.
data "ensure_object" "web" {
  api_version = "v1"
  kind        = "Service"
  namespace   = "shop"
  name        = "web"
  wait_for    = ["status.loadBalancer.ingress[0].ip"]
}

data "ensure_object" "database" {
  api_version = "v1"
  kind        = "Secret"
  namespace   = "shop"
  name        = "database"
}

output "url" {
  value = "http://${data.ensure_object.web.object.status.loadBalancer.ingress[0].ip}:${data.ensure_object.web.object.spec.ports[0].port}"
}

output "password" {
  value     = data.ensure_object.database.secret_data.password
  sensitive = true
}
