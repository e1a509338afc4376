// Package manifest applies a whole Kubernetes manifest as one named set.
//
// [Parse] and [Read] turn text or files into objects without a cluster.
// [Connect] names a cluster, and [Cluster.Plan], [Cluster.Apply] and
// [Cluster.Delete] act on a [Set] in it; [Cluster.Perform] does the same under
// the apply lock. The server judges what differs, by a dry run of a server-side
// apply, and an object that does not differ gets no write. Each object carries
// its set's labels, and the set's members are listed in a ConfigMap, so any
// machine can prune or delete them. [Cluster.Sets], [Cluster.Status] and
// [Cluster.Get] only read.
//
// Errors and reports name objects and field paths. Apart from a CRD's schema,
// they hold no object's values unless [Set.ShowValues] asks for them, and never
// a Secret's.
package manifest
