name: perses
app: Perses
source: [perses/perses@a0ef423, GoogleContainerTools/distroless@3f5c109]
repositories: [persesdev/perses]
holds: state
user: 65532
data:
  path: /perses
  movedBy: [-config, --config, PERSES_DATABASE_FILE_FOLDER, PERSES_DATABASE_SQL_ADDR, /etc/perses/config.yaml, /etc/perses/config]
imageVolumes: [/perses]
versions:
  - before: "0.53"
    user: 65534
