{{/* Helpers for one service take a dict of `root` and `service`. */}}

{{- define "toolbooth.name" -}}
{{- ternary .Release.Name (printf "%s-toolbooth" .Release.Name) (contains "toolbooth" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{- define "toolbooth.release" -}}
app.kubernetes.io/name: toolbooth
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end -}}

{{- define "toolbooth.selector" -}}
{{ include "toolbooth.release" .root }}
app.kubernetes.io/component: {{ .service }}
{{- end -}}

{{- define "toolbooth.metadata" -}}
name: {{ include "toolbooth.name" .root }}-{{ .service }}
labels:
  {{- include "toolbooth.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
{{- end -}}

{{- define "toolbooth.host" -}}
{{- (urlParse (required "Set publicUrl to the origin that users see" .Values.publicUrl)).hostname -}}
{{- end -}}

{{/* A service's values over the defaults. */}}
{{- define "toolbooth.values" -}}
{{- mergeOverwrite (deepCopy .root.Values.defaults) (get .root.Values.services .service | default dict) | toYaml -}}
{{- end -}}

{{- define "toolbooth.pod" -}}
{{- $values := include "toolbooth.values" . | fromYaml -}}
automountServiceAccountToken: false
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  seccompProfile: { type: RuntimeDefault }
imagePullSecrets: {{ toJson .root.Values.image.pullSecrets }}
nodeSelector: {{ toJson $values.nodeSelector }}
tolerations: {{ toJson $values.tolerations }}
volumes:
  {{- if .needs.config }}
  - name: config
    configMap: { name: {{ include "toolbooth.name" .root }}-config }
  {{- end }}
  {{- with .root.Values.caBundle.name }}
  - name: ca
    secret:
      secretName: {{ . }}
      items: [{ key: {{ $.root.Values.caBundle.key | quote }}, path: ca.crt }]
  {{- end }}
{{- end -}}

{{/* Also takes `needs`, an entry of files/services.yaml, and `settings`. */}}
{{- define "toolbooth.container" -}}
{{- $root := .root.Values -}}
{{- $values := include "toolbooth.values" . | fromYaml -}}
{{- $variables := dict "natsUrl" "NATS_URL" "databaseUrl" "DATABASE_URL" "masterKey" "TOOLBOOTH_MASTER_KEY" "otherMasterKeys" "TOOLBOOTH_OTHER_MASTER_KEYS" "adminToken" "TOOLBOOTH_ADMIN_TOKEN" -}}
name: {{ .service }}
image: {{ required "Set image.repository to where you pushed the image" $root.image.repository }}:{{ $root.image.tag | default .root.Chart.AppVersion }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
resources: {{ toJson $values.resources }}
env:
  {{- range .needs.secrets }}
  - name: {{ get $variables . }}
    valueFrom: { secretKeyRef: {{ get $values.secrets . | default (get $root.secrets .) | toJson }} }
  {{- end }}
  {{- if .needs.config }}
  - { name: TOOLBOOTH_CONFIG, value: /etc/toolbooth/config/toolbooth.yaml }
  {{- end }}
  {{- if $root.caBundle.name }}
  - { name: NODE_EXTRA_CA_CERTS, value: /etc/toolbooth/ca/ca.crt }
  {{- end }}
  {{- range $name, $value := .settings }}
  - name: {{ $name }}
    value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
  {{- end }}
envFrom:
  {{- range $values.settingsFrom }}
  - secretRef: { name: {{ . }}, optional: true }
  {{- end }}
volumeMounts:
  {{- if .needs.config }}
  - { name: config, mountPath: /etc/toolbooth/config, readOnly: true }
  {{- end }}
  {{- if $root.caBundle.name }}
  - { name: ca, mountPath: /etc/toolbooth/ca, readOnly: true }
  {{- end }}
{{- end -}}
