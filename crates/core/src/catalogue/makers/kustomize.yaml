# kustomize renames what refers to a generated object, so the hash in its name does not count. Any kustomization above
# can set its namespace.
name: kustomize
version: v5.8.1
source: [github.com/kubernetes-sigs/kustomize@12f9e6391464]
charts: []
resources:
  kustomize.config.k8s.io/Kustomization: &generators
    makes:
      - kind: ConfigMap
        each: [configMapGenerator.*]
        unless: [.envs, .env, .behavior]
        name: <.name>
        namespace: ""
        keys: [.files.*, .literals.*]
      - {kind: ConfigMap, each: [configMapGenerator.*], name: <.name>, namespace: ""}
      - kind: Secret
        each: [secretGenerator.*]
        unless: [.envs, .env, .behavior]
        name: <.name>
        namespace: ""
        keys: [.files.*, .literals.*]
      - {kind: Secret, each: [secretGenerator.*], name: <.name>, namespace: ""}
  kustomize.config.k8s.io/Component: *generators
