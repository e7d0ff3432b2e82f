apiVersion: v1
kind: ConfigMap
metadata: {{- include "toolbooth.metadata" (dict "root" . "service" "config") | nindent 2 }}
data:
  toolbooth.yaml: {{ toYaml .Values.config | quote }}
