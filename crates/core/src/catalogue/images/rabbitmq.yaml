name: rabbitmq
app: RabbitMQ
source: [docker-library/rabbitmq@9193c1d]
repositories: [library/rabbitmq]
holds: state # queues, users and messages in transit
commands: [rabbitmq-server]
user: 0
data:
  path: /var/lib/rabbitmq/mnesia
  env: [RABBITMQ_MNESIA_DIR, RABBITMQ_MNESIA_BASE]
  # The server's rabbit_env.erl also reads each variable without its prefix, and from rabbitmq-env.conf.
  movedBy: [MNESIA_DIR, MNESIA_BASE, SYS_PREFIX, RABBITMQ_CONF_ENV_FILE, /etc/rabbitmq, /etc/rabbitmq/rabbitmq-env.conf]
imageVolumes: [/var/lib/rabbitmq]
