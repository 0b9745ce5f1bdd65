name: eck-operator
version: v3.5.0
source: [github.com/elastic/cloud-on-k8s@7b93383d8ec1]
charts: [eck-operator, eck-operator-crds]
crds:
  - agent.k8s.elastic.co
  - apm.k8s.elastic.co
  - autoops.k8s.elastic.co
  - autoscaling.k8s.elastic.co
  - beat.k8s.elastic.co
  - elasticsearch.k8s.elastic.co
  - enterprisesearch.k8s.elastic.co
  - kibana.k8s.elastic.co
  - logstash.k8s.elastic.co
  - maps.k8s.elastic.co
  - packageregistry.k8s.elastic.co
  - stackconfigpolicy.k8s.elastic.co
resources:
  elasticsearch.k8s.elastic.co/Elasticsearch:
    makes:
      - {kind: Secret, name: <$name>-es-elastic-user}
      - {kind: Secret, name: <$name>-es-http-certs-public}
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.nodeSets.*.volumeClaimTemplates.*]
        instances:
          name: <.metadata.name>-<$name>-es-<...name>-#
          count: <...count>
          deleted: "!spec.volumeClaimDeletePolicy=DeleteOnScaledownOnly"
        object: {spec: <.spec>}
  logstash.k8s.elastic.co/Logstash:
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.volumeClaimTemplates.*]
        object: {spec: <.spec>}
