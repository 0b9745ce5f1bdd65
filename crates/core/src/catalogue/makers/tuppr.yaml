name: tuppr
version: 0.5.0
source: [github.com/home-operations/tuppr@f92ef37893a0]
crds: [tuppr.home-operations.com]
