name: hostpath.csi.k8s.io
version: v1.18.0
source: [github.com/kubernetes-csi/csi-driver-host-path]
oldest: v1.8.0
# Its name until 2019.
alsoNamed: ['^csi-hostpath$']
parameters:
  kind: {}
claims:
  checks:
    - when: [claim.size > 1Ti]
      verdict: warn
      problem: the driver refuses more than its --max-volume-size, which is 1Ti unless changed
      fix: Request 1Ti or less.
# Only some of its deployments attach.
placement:
  within: node
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate runs no DaemonSet, so it does not have the driver's node plugin
      fix: Run the pod on EC2 nodes, or use EFS.
