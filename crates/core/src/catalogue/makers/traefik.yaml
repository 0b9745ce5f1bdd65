name: traefik
version: 41.3.0
source:
  - github.com/traefik/traefik-helm-chart@a8a66d009870
  - github.com/traefik/traefik-helm-chart@v27.0.0
  - github.com/traefik/traefik-helm-chart@v34.0.0
charts: [traefik, traefik-crds]
crds: [traefik.io, traefik.containo.us, hub.traefik.io, gateway.networking.k8s.io]
