name: rancher.io/local-path
version: v0.0.37
source: [github.com/rancher/local-path-provisioner]
oldest: v0.0.22
# Its chart names it after the release.
alsoNamed: ['^cluster\.local/.*local-path-provisioner']
notCsi: true
parameters:
  nodePath: {}
  pathPattern: {}
  userPattern: {}
  groupPattern: {}
  permPattern: {}
  nodeAffinityKey: {}
  allowUnsafePathPattern: {type: boolean-switch, since: v0.0.34, unless: [pathPattern unset]}
ignoredKeys:
  - keys: [path, paths, basePath, hostPath, nodePathMap, sharedFileSystemPath]
    result: the data goes to a path from the provisioner's ConfigMap
    fix: Put the path in that ConfigMap. To choose one of the paths in its nodePathMap, use the parameter nodePath.
  - keys: [defaultVolumeType, volumeType]
    result: it does not change the type of the volumes
    fix: Give the class the annotation defaultVolumeType.
checks:
  - when: [class.volumeBindingMode in Immediate]
    verdict: warn
    problem: node-local directories need a node, and Immediate binding does not choose one. Only sharedFileSystemPath mode needs no node
    fix: 'Set volumeBindingMode: WaitForFirstConsumer.'
  - when: [pathPattern present]
    unless:
      - allowUnsafePathPattern|class.annotations.allowUnsafePathPattern true
      - 'pathPattern matches ^\{\{-?\s*\.PVC\.Namespace\s*-?\}\}/\{\{-?\s*\.PVC\.Name\s*-?\}\}/'
    since: v0.0.33
    problem: pathPattern must begin with the PVC's namespace and name, each followed by a slash
    fix: 'Begin it with {{ .PVC.Namespace }}/{{ .PVC.Name }}/, or from v0.0.34 set allowUnsafePathPattern: "true".'
  - when: [class.annotations.allowUnsafePathPattern true, allowUnsafePathPattern false, pathPattern present]
    verdict: warn
    problem: the parameter allowUnsafePathPattern overrides the annotation of that name
    fix: Remove one of them.
  # The template sees only PVName and PVC, which is the claim's metadata.
  - when: ['pathPattern matches \{\{-?\s*\.(PV\b|PVC\w|PVName\w|[A-OQ-Za-z]|PVC\.([a-z]|Spec\b|Metadata\b|ObjectMeta\b))']
    unless: ['pathPattern matches \{\{-?\s*(if|with|range|define|block)\b']
    problem: pathPattern uses a field that the template does not have
    fix: Use .PVName, .PVC.Name, .PVC.Namespace, .PVC.Labels or .PVC.Annotations.
claims:
  block: []
  unsupported: [resize]
  checks:
    - when: [claim.accessModes in ReadOnlyMany ReadWriteMany]
      verdict: warn
      problem: ReadWriteMany and ReadOnlyMany are refused unless the provisioner's ConfigMap sets sharedFileSystemPath
      fix: Use ReadWriteOnce, which lets several pods on one node share the volume.
    - when: [claim.volumeType present]
      unless: ['claim.volumeType matches (?i)^(local|hostPath)$']
      since: v0.0.24
      problem: the annotation volumeType, or the class's defaultVolumeType, must be local or hostPath
      fix: Use one of these values.
    - when: [claim.source in snapshot clone]
      verdict: warn
      problem: the provisioner ignores the data source, so the volume would be empty
      fix: Remove the source and copy the data yourself, or use a class of a CSI driver.
    - when: [claim.attributesClass set]
      verdict: warn
      problem: the provisioner ignores a VolumeAttributesClass
      fix: Remove volumeAttributesClassName.
placement:
  attaches: false
  within: node
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate gives a pod none of the node's directories
      fix: Run the pod on EC2 nodes, or use EFS.
