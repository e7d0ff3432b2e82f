publicUrl: https://tools.example.com
operators: [operator@example.com]

image:
  repository: registry.example.com/toolbooth

caBundle: { name: toolbooth-ca }

ingress:
  tlsSecret: toolbooth-tls

settings:
  # Leave these out if the cluster reaches the internet directly.
  HTTPS_PROXY: http://proxy.example.com:3128
  HTTP_PROXY: http://proxy.example.com:3128
  NO_PROXY: .svc,.cluster.local

config:
  fees: { credits_percent: 2 }
