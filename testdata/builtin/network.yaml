# A line that ends in "# want CODE" has that error, and no other line has any.
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [10.0.0.0/8]
  sessionAffinity: ClientIP
  selector: {app: web}
  ports: [{name: http, port: 80, targetPort: http}, {name: dns, port: 53, protocol: UDP, nodePort: 30053}]
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None}
---
apiVersion: v1
kind: Service
metadata: {name: external}
spec: {type: ExternalName, externalName: db.example.com.}
---
apiVersion: v1
kind: Service
metadata: {name: faults}
spec:
  loadBalancerClass: example.com/metal # want forbidden
  externalIPs: [127.0.0.1] # want invalid-value
  ports:
    - {port: 80} # want required
    - {name: other, port: 81, nodePort: 30081} # want forbidden
    - {name: again, port: 81} # want duplicate-item
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  tls: [{hosts: ["*.example.com"], secretName: web}]
  rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {name: http}}}}]}}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: faults}
spec:
  rules:
    - host: 10.0.0.1 # want invalid-value
      http:
        paths:
          - {path: shop, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}} # want invalid-value
          - {path: /, pathType: Exact, backend: {service: {name: web, port: {}}}} # want required
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: edge}
spec: {controller: example.com/edge, parameters: {apiGroup: example.com, kind: Settings, name: edge}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  podSelector: {}
  ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}, {podSelector: {}}], ports: [{port: 80, endPort: 90}]}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: faults}
spec:
  egress:
    - to:
        - {ipBlock: {cidr: 10.0.0.0/8, except: [11.0.0.0/16]}} # want invalid-value
        - {} # want required
      ports: [{port: http, endPort: 90}] # want forbidden
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: web}
addressType: IPv4
endpoints: [{addresses: [10.0.0.1], hostname: web-0}]
ports: [{name: http, port: 80}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: faults}
addressType: IPv4
endpoints: [{addresses: ["fd00::1"]}] # want invalid-value
---
apiVersion: v1
kind: Endpoints
metadata: {name: web}
subsets: [{addresses: [{ip: 10.0.0.1}], ports: [{port: 80}]}]
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 10.9.0.1}
spec: {parentRef: {resource: services, namespace: shop, name: web}}
