{{- $monitoring := .Values.monitoring }}
{{- $name := include "toolbooth.name" . }}
{{- if $monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: { name: {{ $name }}, labels: {{ toJson $monitoring.labels }} }
spec:
  selector:
    matchLabels: {{- include "toolbooth.release" . | nindent 6 }}
  endpoints: [{ port: metrics }]
{{- end }}
{{- if $monitoring.prometheusRule }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: { name: {{ $name }}, labels: {{ toJson $monitoring.labels }} }
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata: { name: {{ $name }}-dashboard, labels: { grafana_dashboard: "1" } }
data:
  toolbooth.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
