# It makes the secrets postgres-app (with `uri`) and postgres-ca (with `ca.crt`).
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: postgres
spec:
  instances: 3
  storage: { size: 100Gi }
  bootstrap:
    initdb: { database: toolbooth, owner: toolbooth }
  postgresql:
    parameters: { max_connections: '300' }
    # A charge that was answered must survive a failover.
    synchronous: { method: any, number: 1 }
