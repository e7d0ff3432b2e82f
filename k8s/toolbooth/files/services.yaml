# What each service is given, and whether the Ingress leads to it.
api-gateway: { public: true, secrets: [natsUrl] }
mcp-gateway: { public: true, secrets: [natsUrl] }
auth:
  { public: true, outbound: true, secrets: [natsUrl, databaseUrl, masterKey, otherMasterKeys, adminToken] }
router: { config: true, outbound: true, secrets: [natsUrl, databaseUrl, masterKey, otherMasterKeys] }
billing: { config: true, outbound: true, secrets: [natsUrl, databaseUrl] }
jobs: { outbound: true, secrets: [natsUrl, databaseUrl, masterKey, otherMasterKeys] }
