# For the NATS project's chart. It needs the secrets nats-tls (a certificate for the name `nats`) and nats-auth,
# whose `password` must start with a letter.
config:
  cluster: { enabled: true, replicas: 3 }
  nats:
    tls: { enabled: true, secretName: nats-tls }
  merge:
    authorization: { user: toolbooth, password: << $NATS_PASSWORD >> }
container:
  env:
    NATS_PASSWORD:
      valueFrom:
        secretKeyRef: { name: nats-auth, key: password }
natsBox: { enabled: false }
