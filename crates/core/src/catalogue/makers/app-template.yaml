# Listed to say that it brings no CRD.
name: app-template
version: 4.1.1
source: [github.com/bjw-s-labs/helm-charts@dfaf83d12a36]
