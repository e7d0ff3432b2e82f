apiVersion: v2
name: toolbooth
description: A gateway that gives AI agents paid tools through one REST API and one MCP server.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.30.0-0'
