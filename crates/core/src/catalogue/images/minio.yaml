name: minio
app: MinIO
source: [minio/minio@7aac2a2]
repositories: [minio/minio]
holds: database
user: 0
# No `data`: the folders are positional arguments of `minio server`, and have no default.
imageVolumes: [/data]
