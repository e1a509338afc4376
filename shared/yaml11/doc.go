// Package yaml11 reads YAML the way a given tool does.
//
// Tools agree on YAML's syntax but not on what an unquoted scalar means: 0644
// is 420 to Ansible and 644 to Terraform, and 22:22 is 1342 to Ansible and text
// to Kubernetes. A [Dialect] names one such reader.
//
// [Resolve] types one scalar. [Load] and [LoadOne] read a file into a tree of
// [Node] values that keeps key order, tags, source text and positions.
// [SurpriseInValue] and [SurpriseInKey] say whether a node probably means
// something other than its author intended.
//
// Everything here is safe for concurrent use.
package yaml11
