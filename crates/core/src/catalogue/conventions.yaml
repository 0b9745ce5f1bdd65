# What is known of vendors, platforms and charts apart from any one driver or chart. conventions.rs explains each key.
switchedKinds:
  - {kind: ServiceMonitor, crd: servicemonitors.monitoring.coreos.com, keys: [servicemonitor, servicemonitors]}
  - {kind: PodMonitor, crd: podmonitors.monitoring.coreos.com, keys: [podmonitor, podmonitors]}
  - {kind: PrometheusRule, crd: prometheusrules.monitoring.coreos.com, keys: [prometheusrule, prometheusrules]}
  - {kind: Certificate, crd: certificates.cert-manager.io, keys: [certmanager, certificate]}
  - {kind: HTTPRoute, crd: httproutes.gateway.networking.k8s.io, keys: [httproute, httproutes]}
  - {kind: IngressRoute, crd: ingressroutes.traefik.io, keys: [ingressroute]}
  - {kind: VirtualService, crd: virtualservices.networking.istio.io, keys: [virtualservice]}
  - {kind: ExternalSecret, crd: externalsecrets.external-secrets.io, keys: [externalsecret, externalsecrets]}
  - {kind: ScaledObject, crd: scaledobjects.keda.sh, keys: [keda, scaledobject]}
  - {kind: VerticalPodAutoscaler, crd: verticalpodautoscalers.autoscaling.k8s.io, keys: [vpa, verticalpodautoscaler]}
crdChartWords:
  autoscaling.k8s.io: [vpa, vertical-pod, goldilocks]
  cert-manager.io: [cert-manager]
  external-secrets.io: [external-secrets]
  gateway.networking.k8s.io: [gateway, traefik]
  keda.sh: [keda]
  monitoring.coreos.com: [kube-prometheus, prometheus-operator, rancher-monitoring, kube-stack]
  networking.istio.io: [istio]
  traefik.io: [traefik]
crdsInstalledFirst: [monitoring.coreos.com, gateway.networking.k8s.io]
networkCharts: [cilium, tigera-operator, kube-ovn]
storageChartWords: [csi, localpv, provisioner, storage, storageclass, storageclasses]
genericChart: {name: app-template, key: controllers}
platformClasses: [
  default, standard, premium, managed, azure, gp2, gp3, auto-ebs, enterprise, local-path, hostpath, microk8s, do-block,
  hcloud, linode, oci, thin, csi-, ocs-, ibmc-, civo, harvester, lvms-, openshift-storage,
]
claimConfigMaps: [cluster-monitoring-config, user-workload-monitoring-config]
everywhereConfigMaps: [kube-root-ca.crt, openshift-service-ca.crt, istio-ca-root-cert]
# Reflector, kubernetes-replicator and kubed.
copyAnnotations: [reflector., replicator., kubed.]
restoreLabels: [velero.io/dynamic-pv-restore]
onDemandNodeLabels: [karpenter.sh/nodepool]
clusterDnsNodeLabels: [cloud.google.com/gke-nodepool]
serverlessNodes: {label: eks.amazonaws.com/compute-type, value: fargate}
fluxAddresses: [fluxcdfluxmanifests, fluxcdflux2manifests, fluxcdflux2releases]
fsGroupPlatformDomains: [openshift.io/]
fsGroupPlatformCrds: [
  routes.route.openshift.io, imagestreams.image.openshift.io, deploymentconfigs.apps.openshift.io,
  machineconfigs.machineconfiguration.openshift.io,
]
throwawayWords: [test, tests, testing, e2e, ci, demo, example, sample, dev, preview, mock, tmp, temp, ephemeral, cache]
nodeFolders: [
  /boot, /dev, /etc, /lib, /proc, /run, /sys, /tmp, /usr, /var/cache, /var/lib/containerd, /var/lib/docker,
  /var/lib/kubelet, /var/log, /var/run, /var/tmp,
]
oftenMountedNodePaths: [
  /etc/cni/net.d, /etc/localtime, /etc/machine-id, /lib/modules, /opt/cni/bin, /run/containerd/containerd.sock,
  /run/xtables.lock, /sys/fs/cgroup, /sys/kernel/debug, /usr/lib/modules, /var/lib/docker/containers, /var/lib/kubelet,
  /var/lib/kubelet/device-plugins, /var/lib/kubelet/plugins_registry, /var/run/docker.sock,
]
