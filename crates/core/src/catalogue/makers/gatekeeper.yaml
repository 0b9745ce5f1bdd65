name: gatekeeper
version: '8e3712ea84f7'
source: [github.com/open-policy-agent/gatekeeper@8e3712ea84f7]
crds:
  - config.gatekeeper.sh
  - connection.gatekeeper.sh
  - expansion.gatekeeper.sh
  - externaldata.gatekeeper.sh
  - mutations.gatekeeper.sh
  - status.gatekeeper.sh
  - syncset.gatekeeper.sh
  - templates.gatekeeper.sh
