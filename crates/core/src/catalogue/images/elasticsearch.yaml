name: elasticsearch
app: Elasticsearch
source: [elastic/dockerfiles@3b01a0b]
repositories: [elasticsearch/elasticsearch, library/elasticsearch]
holds: database
user: 1000 # Before 8 the image starts as root, but its entrypoint becomes 1000 without a chown.
data:
  path: /usr/share/elasticsearch/data
  env: [path.data] # a variable with a dotted name is read as a setting
  flags: [-Epath.data]
  movedBy:
    - -E
    - ES_SETTING_PATH_DATA
    - ES_PATH_CONF
    - /usr/share/elasticsearch/config/elasticsearch.yml
    # Moves nothing, but before 8 it makes the entrypoint chown the folder, so it must silence the warning.
    - TAKE_FILE_OWNERSHIP
versions:
  - before: "6" # The official images of that age were another build. Taking them for root can only miss a warning.
    user: 0
