# A CA kept by cert-manager for the whole cluster, to sign storage-gate's certificate.
# Apply it, then install the chart with:
#
#   certificates:
#     source: cert-manager
#     issuerRef: {kind: ClusterIssuer, name: storage-gate-ca}
#
# Its key stays in cert-manager's namespace and is kept when you uninstall storage-gate.
# Without issuerRef, the chart creates a CA like this in its own namespace.
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata:
  name: storage-gate-self-signed
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  # Where cert-manager looks for the Secrets of ClusterIssuers.
  namespace: cert-manager
  name: storage-gate-ca
spec:
  isCA: true
  commonName: storage-gate-ca
  secretName: storage-gate-ca
  duration: 87600h
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: ClusterIssuer, name: storage-gate-self-signed}
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata:
  name: storage-gate-ca
spec:
  ca: {secretName: storage-gate-ca}
