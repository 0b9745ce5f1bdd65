name: opensearch
app: OpenSearch
source: [opensearch-project/opensearch-build@176ece0]
repositories: [opensearchproject/opensearch]
holds: database
user: 1000
data:
  path: /usr/share/opensearch/data
  env: [path.data] # a variable with a dotted name is read as a setting
  flags: [-Epath.data]
  # With node.roles or node.data, it may be a node that holds no data.
  movedBy: [-E, node.roles, node.data, OPENSEARCH_PATH_CONF, /usr/share/opensearch/config/opensearch.yml]
