name: kyverno
version: 'bf888f033045'
source: [github.com/kyverno/kyverno@bf888f033045]
crds: [kyverno.io, policies.kyverno.io, reports.kyverno.io, wgpolicyk8s.io, openreports.io]
