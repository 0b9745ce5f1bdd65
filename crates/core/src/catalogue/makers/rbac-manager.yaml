name: rbac-manager
version: 2.0.0
source: [github.com/FairwindsOps/charts@21a94b6700f7]
crds: [rbacmanager.reactiveops.io]
