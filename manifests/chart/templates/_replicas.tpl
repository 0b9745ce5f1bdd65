{{/*
The server's replicas. With hostNetwork each needs a node of its own, and one that has none would keep every rollout
from ending. So they are limited to the nodes that can take one. Where `lookup` finds none, as in `helm template` or
before the first node has joined, the value stands.
*/}}
{{- define "storage-gate.replicas" -}}
{{- $nodes := 0 }}
{{- if .Values.hostNetwork }}
{{- range (lookup "v1" "Node" "" "").items }}
{{- if not (include "storage-gate.nodeObstacles" (dict "node" . "Values" $.Values)) }}
{{- $nodes = add1 $nodes }}
{{- end }}
{{- end }}
{{- end }}
{{- min .Values.replicas ($nodes | default .Values.replicas) }}
{{- end }}

{{/* The labels and taints that keep the server off `.node`. Kubernetes' own taints, such as a cordon's, pass with time. */}}
{{- define "storage-gate.nodeObstacles" -}}
{{- range $label, $value := include "storage-gate.nodeSelector" . | fromYaml }}
{{- if ne (get ($.node.metadata.labels | default dict) $label) $value }}{{ $label }} {{ end }}
{{- end }}
{{- range $taint := .node.spec.taints }}
{{- $harmless := or (eq $taint.effect "PreferNoSchedule") (regexMatch "^node[.](cloudprovider[.])?kubernetes[.]io/" $taint.key) }}
{{- range $.Values.tolerations }}
{{- $key := has (.key | default "") (list "" $taint.key) }}
{{- $effect := has (.effect | default "") (list "" $taint.effect) }}
{{- $value := or (eq (.operator | default "") "Exists") (eq (.value | default "") ($taint.value | default "")) }}
{{- $harmless = or $harmless (and $key $effect $value) }}
{{- end }}
{{- if not $harmless }}{{ $taint.key }} {{ end }}
{{- end }}
{{- end }}
