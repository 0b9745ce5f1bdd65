apiVersion: v2
name: storage-gate
description: An admission webhook that keeps PVCs from hanging in Pending
type: application
version: 0.3.0
annotations:
  artifacthub.io/license: Apache-2.0
appVersion: 0.3.0
kubeVersion: ">=1.24.0-0"
keywords: [storage, admission-webhook, storageclass, flux]
