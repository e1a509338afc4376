package terraform

import "slices"

// Terraform records a machine before it attaches an address to it, and reads it again only on the next run.
// So what an attaching resource says outranks what the machine says.

// awsAddresses follows elastic addresses. AWS releases an instance's own public address when one is attached to
// its primary private address, and when the instance is stopped.
func awsAddresses(m *Attributes, l *links) addresses {
	ids := m.texts("id", "spot_instance_id")
	interfaces := m.texts("primary_network_interface_id", "primary_network_interface.*.network_interface_id", "network_interface.*.network_interface_id")
	var primary, secondary []string
	add := func(public, private []string) {
		if len(private) == 0 || slices.Equal(private, m.texts("private_ip")) {
			primary = append(primary, public...)
		} else {
			secondary = append(secondary, public...)
		}
	}
	for _, link := range slices.Concat(l.find("aws_eip_association", "instance_id", ids...), l.find("aws_eip_association", "network_interface_id", interfaces...)) {
		add(append(link.texts("public_ip"), l.find("aws_eip", "id", link.texts("allocation_id")...).texts("public_ip")...), link.texts("private_ip_address"))
	}
	isAssociated := func(address ...string) bool { return len(l.find("aws_eip_association", "public_ip", address...)) > 0 }
	for _, eip := range slices.Concat(l.find("aws_eip", "instance", ids...), l.find("aws_eip", "network_interface", interfaces...)) {
		// An association may have taken the address to another instance since the aws_eip was read.
		if !isAssociated(eip.texts("public_ip")...) {
			add(eip.texts("public_ip"), eip.texts("private_ip"))
		}
	}

	own := m.texts("public_ip")
	stopped := slices.Contains(l.find("aws_ec2_instance_state", "instance_id", ids...).texts("state"), "stopped")
	attached := l.find("aws_eip", "public_ip", own...)
	takenAway := isAssociated(own...) || len(attached.texts("instance"))+len(attached.texts("network_interface")) > 0
	a := addresses{private: m.texts("private_ip", "ipv6_addresses"), floating: slices.Concat(primary, secondary)}
	if len(primary) > 0 || stopped || takenAway {
		a.stale = without(own, a.floating)
	}
	a.public = slices.Concat(primary, without(own, a.stale), secondary)
	return a
}

func googleAddresses(m *Attributes, _ *links) addresses {
	a := addresses{public: m.texts("network_interface.*.access_config.*.nat_ip"), private: m.texts("network_interface.*.network_ip")}
	if len(a.private) == 0 {
		a.public = append(a.public, m.texts("network_interface.*.ipv6_access_config.*.external_ipv6")...)
		a.private = m.texts("network_interface.*.ipv6_address")
	}
	return a
}

// azureAddresses follows the network interfaces. A dynamic public address is empty in its resource until that is
// read again, so its data source and the machine are asked too.
func azureAddresses(m *Attributes, l *links) addresses {
	ids := m.texts("primary_network_interface_id", "network_interface_ids")
	interfaces := l.find("azurerm_network_interface", "id", ids...)
	publicIDs := interfaces.texts("ip_configuration.*.public_ip_address_id")
	a := addresses{private: append(interfaces.texts("private_ip_address"), m.texts("private_ip_address")...)}
	for _, id := range publicIDs {
		a.public = append(a.public, slices.Concat(l.find("data.azurerm_public_ip", "id", id), l.find("azurerm_public_ip", "id", id)).texts("ip_address")...)
	}
	own := m.texts("public_ip_address")
	if len(ids) > 0 && len(interfaces) >= len(ids) && len(a.public) >= len(publicIDs) {
		a.stale = without(own, a.public)
	}
	a.public = append(a.public, without(own, a.stale)...)
	return a
}

// digitalOceanAddresses prefers the droplet's own address, which it keeps when a reserved one is assigned.
func digitalOceanAddresses(m *Attributes, l *links) addresses {
	a := addresses{private: m.texts("ipv4_address_private")}
	for _, holder := range []string{"digitalocean_reserved_ip", "digitalocean_floating_ip"} {
		a.floating = append(a.floating, l.find(holder+"_assignment", "droplet_id", m.texts("id")...).texts("ip_address")...)
		a.floating = append(a.floating, l.find(holder, "droplet_id", m.texts("id")...).where(func(ip *Attributes) bool {
			return len(l.find(holder+"_assignment", "ip_address", ip.texts("ip_address")...)) == 0
		}).texts("ip_address")...)
	}
	a.public = slices.Concat(m.texts("ipv4_address"), a.floating, m.texts("ipv6_address"))
	return a
}

// hetznerAddresses never connects to a floating address, which answers only once the guest is set up for it.
func hetznerAddresses(m *Attributes, l *links) addresses {
	id := m.texts("id")
	isIPv4 := func(ip *Attributes) bool { return ip.Get("type") != "ipv6" }
	assigned := l.find("hcloud_floating_ip", "id", l.find("hcloud_floating_ip_assignment", "server_id", id...).texts("floating_ip_id")...)
	direct := l.find("hcloud_floating_ip", "server_id", id...).where(func(ip *Attributes) bool {
		return len(l.find("hcloud_floating_ip_assignment", "floating_ip_id", ip.texts("id")...)) == 0
	})
	primary := l.find("hcloud_primary_ip", "assignee_id", id...).where(isIPv4).where(func(ip *Attributes) bool {
		return len(l.find("hcloud_server", "ipv4_address", ip.texts("ip_address")...)) == 0
	})
	return addresses{
		public:   slices.Concat(m.texts("ipv4_address"), primary.texts("ip_address"), m.texts("ipv6_address")),
		private:  append(l.find("hcloud_server_network", "server_id", id...).texts("ip"), m.texts("network.*.ip")...),
		floating: slices.Concat(assigned, direct).where(isIPv4).texts("ip_address"),
	}
}

// openStackAddresses follows floating addresses, by instance and by port. The instance knows only its fixed
// addresses, which are public only on a network that is.
func openStackAddresses(m *Attributes, l *links) addresses {
	const port, byPort, byInstance = "openstack_networking_port_v2", "openstack_networking_floatingip_associate_v2", "openstack_compute_floatingip_associate_v2"
	id := m.texts("id")
	ports := slices.Concat(m.texts("network.*.port"), l.find("openstack_compute_interface_attach_v2", "instance_id", id...).texts("port_id"),
		l.find("data."+port, "device_id", id...).texts("id"))
	unassociated := func(ip *Attributes) bool {
		address := ip.texts("address")
		return len(l.find(byPort, "floating_ip", address...))+len(l.find(byInstance, "floating_ip", address...)) == 0
	}
	floating := slices.Concat(
		l.find(byPort, "port_id", ports...).texts("floating_ip"),
		l.find(byInstance, "instance_id", id...).texts("floating_ip"),
		l.find("openstack_networking_floatingip_v2", "port_id", ports...).where(unassociated).texts("address"),
		l.find("openstack_compute_floatingip_v2", "instance_id", id...).where(unassociated).texts("address"),
	)
	fixed := slices.Concat(m.texts("access_ip_v4", "network.*.fixed_ip_v4"), l.find(port, "id", ports...).texts("all_fixed_ips"),
		m.texts("access_ip_v6", "network.*.fixed_ip_v6"))
	a := addresses{public: floating, floating: floating, private: fixed}
	if first := fixed[:min(1, len(fixed))]; !slices.ContainsFunc(first, isPrivate) {
		a.public = slices.Concat(floating, first)
		a.private = slices.DeleteFunc(without(fixed, first), func(text string) bool { return !isPrivate(text) })
		if len(floating) > 0 {
			a.private = append(a.private, first...)
		}
	}
	return a
}
