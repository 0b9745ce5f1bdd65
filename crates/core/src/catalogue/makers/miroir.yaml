name: miroir
version: 0.11.22
source: [github.com/home-operations/miroir@b302a26c11df]
crds: [miroir.home-operations.com]
makes:
  - {kind: CSIDriver, name: miroir.home-operations.com}
