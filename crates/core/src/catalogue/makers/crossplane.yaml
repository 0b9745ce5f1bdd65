name: crossplane
version: v2.3.4
source: [github.com/crossplane/crossplane@2d040d2daf4e]
crds: [apiextensions.crossplane.io, pkg.crossplane.io, ops.crossplane.io, protection.crossplane.io]
