name: system-upgrade-controller
version: v0.20.1
source: [github.com/rancher/system-upgrade-controller@d357e2302999]
crds: [upgrade.cattle.io]
