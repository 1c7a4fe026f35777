//! Which of this computer's addresses a class can reach.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

/// Parts of the names that Linux, macOS and Windows give to adapters for virtual machines, containers and tunnels.
const VIRTUAL_STARTS: [&str; 12] =
    ["br-", "bridge", "cni", "lxc", "lxd", "podman", "tap", "tun", "utun", "veth", "wg", "zt"];
const VIRTUAL_WORDS: [&str; 13] = [
    "bluetooth",
    "docker",
    "hyper-v",
    "local area connection*",
    "tailscale",
    "vboxnet",
    "virbr",
    "virtual",
    "vmnet",
    "vmware",
    "vpn",
    "wireguard",
    "zerotier",
];
/// An address that is reserved for documentation, so only the default route leads there.
const FAR_AWAY: (Ipv4Addr, u16) = (Ipv4Addr::new(192, 0, 2, 1), 9);

struct Adapter {
    name: String,
    address: IpAddr,
    is_up: bool,
}

/// Returns the addresses by which others reach a socket, likeliest first. Nothing is sent to find them.
pub fn reachable_at(bound: SocketAddr) -> Vec<IpAddr> {
    if !bound.ip().is_unspecified() {
        return vec![bound.ip()];
    }
    let mut adapters = Vec::new();
    for interface in if_addrs::get_if_addrs().unwrap_or_default() {
        if interface.ip().is_ipv4() && !interface.is_loopback() && !interface.is_link_local() {
            let address = interface.ip();
            let is_up = interface.is_oper_up();
            adapters.push(Adapter { name: interface.name, address, is_up });
        }
    }
    ranked(adapters, default_route())
}

/// Connecting a UDP socket only looks up the route.
fn default_route() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect(FAR_AWAY).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

fn ranked(mut adapters: Vec<Adapter>, default_route: Option<IpAddr>) -> Vec<IpAddr> {
    adapters.retain(|adapter| adapter.is_up);
    // A VPN often has the default route, and the class is not on it.
    adapters.sort_by_key(|adapter| (is_virtual(&adapter.name), Some(adapter.address) != default_route));
    if adapters.is_empty() {
        return vec![Ipv4Addr::LOCALHOST.into()];
    }
    adapters.iter().map(|adapter| adapter.address).collect()
}

fn is_virtual(name: &str) -> bool {
    let name = name.to_lowercase();
    VIRTUAL_STARTS.iter().any(|start| name.starts_with(start))
        || VIRTUAL_WORDS.iter().any(|word| name.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_adapter_that_is_up_comes_first() {
        let address = |number: u8| IpAddr::from([10, 0, 0, number]);
        let order = |adapters: &[(&str, bool)], route: u8| {
            let adapters = (1..).zip(adapters).map(|(number, &(name, is_up))| Adapter {
                name: name.into(),
                address: address(number),
                is_up,
            });
            ranked(adapters.collect(), Some(address(route)))
        };
        assert_eq!(order(&[("eth0", false), ("wlan0", true)], 1), [address(2)]);
        assert_eq!(order(&[("eth0", false)], 1), [IpAddr::from(Ipv4Addr::LOCALHOST)]);
        // VirtualBox's adapter on Windows may be called nothing more than this.
        assert_eq!(order(&[("Ethernet 2", true), ("Wi-Fi", true)], 2), [address(2), address(1)]);
        for name in [
            "docker0",
            "utun3",
            "vEthernet (WSL)",
            "VMware Network Adapter VMnet8",
            "VirtualBox Host-Only Network",
            "Local Area Connection* 10",
        ] {
            assert_eq!(order(&[(name, true), ("Wi-Fi", true)], 1), [address(2), address(1)], "{name}");
        }
    }
}
