package manifest

import "github.com/ensure-suite/terraform-provider-ensure/shared/option"

// Options binds the settings that every front offers to s's fields.
func (s *Set) Options() option.Set {
	return option.Set{
		{Name: "name", Field: &s.Name, Required: true,
			Doc: "The name of the set: at most 63 lower-case letters, digits, dashes and dots. Its members are listed in the ConfigMap `ensure-set-NAME`."},
		{Name: "namespace", Field: &s.Namespace,
			Doc: "The namespace of the set's ConfigMap, and of objects that declare none. Without it, the ConfigMap is in `default`, and such objects go to the context's namespace, else to `default`."},
		{Name: "ignore_fields", Field: &s.IgnoreFields,
			Doc: "Fields that are set at creation and then left to others, each as `PATH` or `SELECTOR:PATH`, such as `Deployment/web:spec.replicas`."},
		{Name: "force_conflicts", Field: &s.ForceConflicts,
			Doc: "Set to false to fail, and not repair, when someone else has changed a declared field."},
		{Name: "create_only", Field: &s.CreateOnly,
			Doc: "Create the objects that are missing, and neither change nor adopt those that exist."},
		{Name: "recreate", Field: &s.Recreate,
			Doc: "Delete and create again an object whose immutable fields differ. Namespaces, CRDs, volumes and volume claims are never recreated."},
		{Name: "recreate_only", Field: &s.RecreateOnly,
			Doc: "Like `recreate`, but for these objects and no others, each as `Kind`, `Kind/name` or `Kind/namespace/name`."},
		{Name: "takeover", Field: &s.Takeover,
			Doc: "Move objects that belong to another set into this one, and let a manifest that keeps none of the set's members delete its Namespaces, CRDs and volume claims."},
		{Name: "prune", Field: &s.Prune, Doc: "Set to false to leave objects that have left the manifest in the cluster and in the set."},
		{Name: "cascade", Field: &s.Cascade,
			Doc: "Delete a CRD that still has objects which are not the set's, and a Namespace that the set adopted, with all that they hold."},
		{Name: "wait", Field: &s.Wait, Doc: "Wait until every object is ready."},
		{Name: "timeout", Field: &s.Timeout,
			Doc: "How long a run may wait in all, for readiness, deletions, CRDs, webhooks and a server that does not answer. The default is `5m`."},
		{Name: "show_values", Field: &s.ShowValues,
			Doc: "Show values beside each changed field and in the server's errors, except those of a Secret. By default only field paths are shown, since any object may hold a secret."},
	}
}

// Options binds all of c's fields but Exec.
func (c *Connection) Options() option.Set {
	return option.Set{
		{Name: "kubeconfig", Field: &c.Kubeconfig, Doc: "The path of a kubeconfig file."},
		{Name: "context", Field: &c.Context,
			Doc: "The context to use, in place of the current one. Without `kubeconfig` it is looked up in `KUBECONFIG`, else in `~/.kube/config`."},
		{Name: "in_cluster", Field: &c.InCluster, Doc: "Use the cluster and the service account of the Pod that this runs in."},
		{Name: "host", Field: &c.Host, Doc: "The URL of the API server. With it, no kubeconfig file is read."},
		{Name: "token", Field: &c.Token, Doc: "A bearer token for `host`."},
		{Name: "cluster_ca_certificate", Field: &c.ClusterCACertificate, Doc: "The PEM certificates that the certificate of `host` is checked against."},
		{Name: "client_certificate", Field: &c.ClientCertificate, Doc: "A PEM client certificate for `host`."},
		{Name: "client_key", Field: &c.ClientKey, Doc: "The PEM key of `client_certificate`."},
		{Name: "tls_server_name", Field: &c.TLSServerName, Doc: "The name to expect in the certificate of `host`, if it is not that of the URL."},
		{Name: "insecure", Field: &c.Insecure, Doc: "Do not check the certificate of `host`."},
	}
}
