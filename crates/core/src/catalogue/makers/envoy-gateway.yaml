name: envoy-gateway
version: v1.9.0
source: [github.com/envoyproxy/gateway@d32f28294245]
charts: [gateway-helm, gateway-crds-helm]
crds: [gateway.envoyproxy.io, gateway.networking.k8s.io, gateway.networking.x-k8s.io]
