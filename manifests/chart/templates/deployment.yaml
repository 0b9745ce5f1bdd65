{{- if not .Values.externalUrl -}}
{{- $tlsSecret := include "storage-gate.tlsSecret" . -}}
{{- $host := include "storage-gate.listenHost" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "storage-gate.metadata" . | nindent 2 }}
spec:
  replicas: {{ include "storage-gate.replicas" . }}
  strategy:
    type: RollingUpdate
    {{- if .Values.hostNetwork }}
    # A new pod may need the ports of an old one.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
    {{- else }}
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  selector:
    matchLabels:
      {{- include "storage-gate.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "storage-gate.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with include "storage-gate.podAnnotations" . | fromYaml }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ .Values.name | quote }}
      enableServiceLinks: false
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- include "storage-gate.podSettings" . | nindent 6 }}
      {{- with .Values.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      # Preferences, so that a cluster of one node still runs every replica.
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "storage-gate.selector" $ | nindent 14 }}
        {{- end }}
      containers:
        - name: storage-gate
          image: {{ include "storage-gate.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --listen={{ $host }}:{{ .Values.ports.webhook }}
            - --health-listen={{ $host }}:{{ .Values.ports.health }}
            - --namespace={{ .Release.Namespace }}
            - --name={{ .Values.name }}
            {{- with toString .Values.hold }}
            - --hold={{ eq . "0" | ternary "0s" . }}
            {{- end }}
            - --log-format={{ .Values.logFormat }}
            {{- with .Values.expectedClass }}
            - --expected-class={{ . }}
            {{- end }}
            {{- with include "storage-gate.keepDeleted" . }}
            - --keep-deleted={{ . }}
            {{- with $.Values.keepDeletedMaxSize }}
            - --keep-deleted-max-size={{ . }}
            {{- end }}
            {{- end }}
            {{- if .Values.config }}
            - --config=/etc/storage-gate/config/config.yaml
            {{- end }}
            {{- if $tlsSecret }}
            - --tls-cert=/etc/storage-gate/tls/tls.crt
            - --tls-key=/etc/storage-gate/tls/tls.key
            {{- end }}
          ports:
            - {name: webhook, containerPort: {{ .Values.ports.webhook }}, protocol: TCP}
            - {name: health, containerPort: {{ .Values.ports.health }}, protocol: TCP}
          {{- include "storage-gate.containerSettings" . | nindent 10 }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
      {{- if or .Values.config $tlsSecret }}
          volumeMounts:
            {{- if .Values.config }}
            - {name: config, mountPath: /etc/storage-gate/config, readOnly: true}
            {{- end }}
            {{- if $tlsSecret }}
            - {name: tls, mountPath: /etc/storage-gate/tls, readOnly: true}
            {{- end }}
      volumes:
        {{- if .Values.config }}
        - name: config
          configMap: {name: {{ .Values.name | quote }}}
        {{- end }}
        {{- if $tlsSecret }}
        - name: tls
          secret: {secretName: {{ $tlsSecret | quote }}}
        {{- end }}
      {{- end }}
{{- end }}
