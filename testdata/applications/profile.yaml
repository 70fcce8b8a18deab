apiVersion: launcher.gokure.dev/v1alpha1
kind: ClusterProfile
metadata: {name: production}
spec:
  capabilities:
    expose:
      rendering:
        controllerType: ingress
        ingressClassName: public
        certManagerClusterIssuer: acme
        allowedHostnameWildcard: "*.example.com"
        authURL: http://auth.edge.svc/oauth2/auth
        networkPolicy: {trafficSources: [{namespace: edge, podSelector: {matchLabels: {app: proxy}}}]}
    expose.internal:
      rendering: {controllerType: gateway, gatewayName: internal}
    certificate:
      rendering: {issuerRef: {name: acme}}
    external-secret:
      rendering: {secretStoreRef: {name: vault}}
