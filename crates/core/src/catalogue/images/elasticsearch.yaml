name: elasticsearch
app: Elasticsearch
source: [elastic/dockerfiles@3b01a0b]
repositories: [elasticsearch/elasticsearch, library/elasticsearch]
holds: database
user: 1000
data:
  path: /usr/share/elasticsearch/data
  env: [path.data] # a variable with a dotted name is read as a setting
  flags: [-Epath.data]
  movedBy:
    - -E
    - ES_SETTING_PATH_DATA
    - ES_PATH_CONF
    - node.roles # With these two, it may be a node that holds no data.
    - node.data
    - /usr/share/elasticsearch/config/elasticsearch.yml
versions:
  - before: "8" # These start as root, and chown the folder if TAKE_FILE_OWNERSHIP is set.
    user: 0
