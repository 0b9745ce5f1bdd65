name: vpa
version: 5.0.0
source: [github.com/FairwindsOps/charts@21a94b6700f7]
charts: [vpa, vertical-pod-autoscaler]
crds: [autoscaling.k8s.io]
