name: bitnami-rabbitmq
app: RabbitMQ
source: [bitnami/containers@3a67b78, bitnami/bitnami-docker-rabbitmq@779d702, bitnami/charts@5165628]
repositories: [bitnami/rabbitmq, bitnamilegacy/rabbitmq, bitnamisecure/rabbitmq]
holds: state # queues, users and messages in transit
user: 1001
data:
  path: /bitnami/rabbitmq/mnesia
  # The chart sets this one, to a folder under /opt/bitnami. rabbitmq-env.sh overwrites RABBITMQ_MNESIA_BASE.
  env: [RABBITMQ_MNESIA_DIR]
  movedBy:
    - RABBITMQ_VOLUME_DIR
    - RABBITMQ_DATA_DIR
    - /opt/bitnami/rabbitmq/etc/rabbitmq/rabbitmq-env.conf
