name: tailscale-operator
version: '008faf391ac1'
source: [github.com/tailscale/tailscale@008faf391ac1]
crds: [tailscale.com]
