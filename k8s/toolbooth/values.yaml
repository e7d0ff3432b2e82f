# The origin that users see, such as https://tools.example.com. Required.
publicUrl: ''
# The email addresses of the people who sign in as operators.
operators: []

image:
  # Where you pushed the image of docker/Dockerfile. Required.
  repository: ''
  # Default: the chart's appVersion.
  tag: ''
  pullSecrets: []

# Secrets that you create. The chart holds none, and gives each service only those that it reads.
secrets:
  databaseUrl: { name: toolbooth, key: DATABASE_URL }
  natsUrl: { name: toolbooth, key: NATS_URL }
  masterKey: { name: toolbooth, key: TOOLBOOTH_MASTER_KEY }
  otherMasterKeys: { name: toolbooth, key: TOOLBOOTH_OTHER_MASTER_KEYS, optional: true }
  adminToken: { name: toolbooth, key: TOOLBOOTH_ADMIN_TOKEN }

# A secret with further certificate authorities in one PEM file: those of Postgres, NATS or your proxy.
caBundle: { name: '', key: ca.crt }

# Settings that are not secret, for every service. See docs/settings.md.
settings: {}
# The operator's YAML file: prices, caps, fees, plans, provider order and tool sources. See docs/billing.md.
config: {}

# Use :: on a cluster without IPv4.
listenAddress: 0.0.0.0

# Any of these can be set for one service, under `services`.
defaults:
  replicas: 2
  # With this on, `replicas` is the least.
  autoscaling: { enabled: true, maxReplicas: 6, cpuPercent: 70 }
  resources:
    requests: { cpu: 500m, memory: 384Mi }
    limits: { memory: 1Gi }
  # Secrets whose every key becomes a setting. One that does not exist is passed over.
  settingsFrom: []
  settings: {}
  # Overrides of the references above, such as a database role for each service.
  secrets: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

services:
  api-gateway: {}
  mcp-gateway: {}
  auth:
    # The SSO client secret and the SMTP address.
    settingsFrom: [toolbooth-sign-in]
  router:
    # Provider keys, and the credentials of tool sources.
    settingsFrom: [toolbooth-providers]
    resources: { limits: { memory: 2Gi } }
  billing:
    settingsFrom: [toolbooth-stripe]
  jobs: {}

ingress:
  enabled: true
  className: ''
  # Give the controller a read timeout above 300 seconds, and a body limit of 2 MiB or more.
  annotations: {}
  tlsSecret: ''
  # ingress-nginx may refuse a dot in a Prefix path. It takes ImplementationSpecific.
  pathType: Prefix

# A Gateway API route, in place of the Ingress, if this names a gateway: [{ name: public, namespace: gateways }].
httpRoute:
  parentRefs: []

networkPolicy:
  enabled: true
  # Who may reach the HTTP port and the metrics port, as NetworkPolicy peers. Empty is anyone.
  httpFrom: []
  metricsFrom: []
  # Besides DNS, the two gateways can reach only these ports: NATS and an OpenTelemetry collector.
  gatewayEgressPorts: [4222, 4318]

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor: false
  prometheusRule: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  labels: {}
