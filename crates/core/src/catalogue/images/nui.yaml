name: nui
app: NUI
source: [nats-nui/nui@ba291a3]
repositories: [nats-nui/nui]
holds: state
user: 0
data:
  path: /db
  flags: [--db-path]
versions:
  - since: "0.5.1"
    chownsUnlessUser: 1001 # docker/entrypoint.sh: any other user goes through chown and su, which need root
