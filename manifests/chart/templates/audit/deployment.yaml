{{- if include "storage-gate.audit.runs" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "storage-gate.audit.metadata" . | nindent 2 }}
spec:
  # Two audits with different configurations would undo each other's work.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- include "storage-gate.audit.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "storage-gate.audit.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with include "storage-gate.podAnnotations" . | fromYaml }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ .Values.name }}-audit
      enableServiceLinks: false
      {{- include "storage-gate.podSettings" . | nindent 6 }}
      {{- /* An anti-affinity that spreads the server's pods could leave no node for this one. */}}
      {{- with (.Values.affinity | default dict).nodeAffinity }}
      affinity:
        nodeAffinity:
          {{- toYaml . | nindent 10 }}
      {{- end }}
      containers:
        - name: audit
          image: {{ include "storage-gate.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - audit
            - --interval={{ .Values.audit.interval }}
            - --health-listen={{ include "storage-gate.listenHost" . }}:{{ .Values.ports.health }}
            - --log-format={{ .Values.logFormat }}
            {{- if .Values.config }}
            - --config=/etc/storage-gate/config/config.yaml
            {{- end }}
          ports:
            - {name: health, containerPort: {{ .Values.ports.health }}, protocol: TCP}
          {{- include "storage-gate.containerSettings" . | nindent 10 }}
          resources:
            {{- toYaml .Values.audit.resources | nindent 12 }}
      {{- if .Values.config }}
          volumeMounts:
            - {name: config, mountPath: /etc/storage-gate/config, readOnly: true}
      volumes:
        - name: config
          configMap: {name: {{ .Values.name | quote }}}
      {{- end }}
{{- end }}
