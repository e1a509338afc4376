package terraform

// machineType says where a provider keeps a machine's name and addresses, and which attributes are safe to export.
type machineType struct {
	name      string
	addresses func(*Attributes, *links) addresses
	allowed   []string
	// inherited names a tag attribute, and the one that also holds the provider's default tags.
	inherited [2]string
	// joined names an attribute that holds a list as one text.
	joined string
}

var (
	aws = machineType{
		name: "tags.Name", addresses: awsAddresses, inherited: [2]string{"tags", "tags_all"},
		allowed: []string{"ami", "availability_zone", "instance_type", "tags"},
	}
	google = machineType{
		name: "name", addresses: googleAddresses, inherited: [2]string{"labels", "effective_labels"},
		allowed: []string{"labels", "machine_type", "project", "tags", "zone"},
	}
	azure = machineType{
		name: "name", addresses: azureAddresses,
		allowed: []string{"admin_username", "location", "resource_group_name", "size", "tags", "zone"},
	}
)

var machineTypes = map[string]machineType{
	"aws_instance":                          aws,
	"aws_spot_instance_request":             aws,
	"google_compute_instance":               google,
	"google_compute_instance_from_template": google,
	"azurerm_linux_virtual_machine":         azure,
	"azurerm_windows_virtual_machine":       azure,
	"azurerm_virtual_machine": {
		name: "name", addresses: azureAddresses, allowed: []string{"location", "resource_group_name", "tags", "vm_size", "zones"},
	},
	"digitalocean_droplet": {
		name: "name", addresses: digitalOceanAddresses, allowed: []string{"image", "region", "size", "tags"},
	},
	"hcloud_server": {
		name: "name", addresses: hetznerAddresses, allowed: []string{"image", "labels", "location", "server_type"},
	},
	"openstack_compute_instance_v2": {
		name: "name", addresses: openStackAddresses, inherited: [2]string{"tags", "all_tags"},
		allowed: []string{"availability_zone", "flavor_name", "image_name", "region", "tags"},
	},
	"vsphere_virtual_machine": {
		name: "name", addresses: vSphereAddresses, allowed: []string{"folder", "guest_id", "memory", "num_cpus"},
	},
	"proxmox_vm_qemu": {
		name: "name", addresses: telmateAddresses, joined: "tags", allowed: []string{"tags", "target_node", "vmid"},
	},
	"proxmox_virtual_environment_vm": {
		name: "name", addresses: proxmoxAddresses, allowed: []string{"node_name", "tags", "vm_id"},
	},
	"libvirt_domain": {
		name: "name", addresses: libvirtAddresses, allowed: []string{"memory", "vcpu"},
	},
}
