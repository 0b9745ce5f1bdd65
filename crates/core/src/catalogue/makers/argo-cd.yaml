name: argo-cd
version: 10.1.1
source: [github.com/argoproj/argo-helm@af0a9310bacb]
charts: [argo-cd, argo-rollouts, argo-workflows]
crds: [argoproj.io]
