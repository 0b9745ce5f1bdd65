apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}, revision: {{ .Release.Revision | quote }}}
    spec:
      terminationGracePeriodSeconds: 2
      {{- with .Values.fsGroup }}
      securityContext:
        fsGroup: {{ . }}
        fsGroupChangePolicy: OnRootMismatch
      {{- end }}
      containers:
        - name: app
          image: {{ .Values.image }}
          {{- with .Values.env }}
          env:
            {{- range $name, $value := . }}
            - {name: {{ $name }}, value: {{ $value }}}
            {{- end }}
          {{- end }}
          volumeMounts:
            - {name: data, mountPath: {{ .Values.mountPath }}}
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: {{ .Release.Name }}
