package terraform

// machineType says where a provider keeps a machine's name and addresses, and which attributes are safe to export.
type machineType struct {
	name            string
	public, private []string
	allowed         []string
}

var (
	aws = machineType{
		name: "tags.Name", public: []string{"public_ip"}, private: []string{"private_ip", "ipv6_addresses"},
		allowed: []string{"ami", "availability_zone", "instance_type", "tags"},
	}
	google = machineType{
		name:    "name",
		public:  []string{"network_interface.*.access_config.*.nat_ip"},
		private: []string{"network_interface.*.network_ip"},
		allowed: []string{"labels", "machine_type", "project", "tags", "zone"},
	}
	azure = machineType{
		name: "name", public: []string{"public_ip_address"}, private: []string{"private_ip_address"},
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
	"digitalocean_droplet": {
		name: "name", public: []string{"ipv4_address", "ipv6_address"}, private: []string{"ipv4_address_private"},
		allowed: []string{"image", "region", "size", "tags"},
	},
	"hcloud_server": {
		name: "name", public: []string{"ipv4_address", "ipv6_address"}, private: []string{"network.*.ip"},
		allowed: []string{"image", "labels", "location", "server_type"},
	},
	"openstack_compute_instance_v2": {
		name: "name", public: []string{"access_ip_v4", "access_ip_v6"}, private: []string{"network.*.fixed_ip_v4"},
		allowed: []string{"availability_zone", "flavor_name", "image_name", "region", "tags"},
	},
	"vsphere_virtual_machine": {
		name: "name", private: []string{"default_ip_address", "guest_ip_addresses"},
		allowed: []string{"folder", "guest_id", "memory", "num_cpus"},
	},
	"proxmox_vm_qemu": {
		name: "name", private: []string{"default_ipv4_address", "ssh_host"},
		allowed: []string{"tags", "target_node", "vmid"},
	},
	"proxmox_virtual_environment_vm": {
		name: "name", private: []string{"ipv4_addresses.*", "initialization.*.ip_config.*.ipv4.*.address"},
		allowed: []string{"node_name", "tags", "vm_id"},
	},
	"libvirt_domain": {
		name: "name", private: []string{"network_interface.*.addresses"},
		allowed: []string{"memory", "vcpu"},
	},
}
