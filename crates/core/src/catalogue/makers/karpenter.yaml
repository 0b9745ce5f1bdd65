name: karpenter
version: v1.14.1
source: [github.com/aws/karpenter-provider-aws@1d927085dd81]
charts: [karpenter, karpenter-crd]
crds: [karpenter.sh, karpenter.k8s.aws, autoscaling.x-k8s.io]
