# Provisions only where the controller manager enables it.
name: kubernetes.io/host-path
version: Kubernetes 1.23
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0]
inTree: {}
claims:
  unsupported: [resize]
placement:
  attaches: false
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate gives a pod none of the node's directories
      fix: Run the pod on EC2 nodes, or use EFS.
checks:
  - when: [class.mountOptions set]
    verdict: warn
    problem: the plugin takes no mountOptions, and provisions nothing for a class that has them
    fix: Remove mountOptions.
