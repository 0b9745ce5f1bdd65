name: secrets-store.csi.k8s.io
version: v1.6.0
source: [github.com/kubernetes-sigs/secrets-store-csi-driver]
placement:
  attaches: false
claims:
  checks:
    - when: [claim.accessModes set]
      verdict: warn
      problem: nothing is provisioned, as the driver serves only inline volumes
      fix: 'Give the pod a csi volume with readOnly: true and the attribute secretProviderClass.'
volumes:
  checks:
    - when: [volume.handle set]
      problem: the driver serves only inline volumes, not PersistentVolumes
      fix: 'Give the pod a csi volume with readOnly: true and the attribute secretProviderClass.'
