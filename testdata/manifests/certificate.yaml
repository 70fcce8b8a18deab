apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: shop
  namespace: shop
spec:
  secretName: shop-tls
  duration: 2160h
  dnsNames:
    - shop.example.com
  issuerRef:
    name: acme
    kind: ClusterIssuer
