name: keda
version: 2.20.2
source: [github.com/kedacore/charts@1444d00d90d7]
crds: [keda.sh, eventing.keda.sh]
