name: strimzi
version: 1.2.0
source: [github.com/strimzi/strimzi-kafka-operator@8541da1e336b, github.com/strimzi/strimzi-kafka-operator@0.45.0]
charts: [strimzi-kafka-operator]
crds: [kafka.strimzi.io, core.strimzi.io]
resources:
  kafka.strimzi.io/Kafka:
    makes:
      - {kind: Secret, name: <$name>-cluster-ca-cert}
      - {kind: Secret, name: <$name>-clients-ca-cert}
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.kafka.storage, spec.kafka.storage.volumes.*, spec.zookeeper.storage]
        when: [.type=persistent-claim]
        unless: [.selector, .overrides]
        object: &claim {spec: {storageClassName: <.class>, resources: {requests: {storage: <.size>}}}}
  kafka.strimzi.io/KafkaNodePool:
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.storage, spec.storage.volumes.*]
        when: [.type=persistent-claim]
        unless: [.selector, .overrides]
        object: *claim
  kafka.strimzi.io/KafkaUser:
    makes:
      - {kind: Secret, name: <$name>}
