apiVersion: apps/v1
kind: Deployment
metadata:
  name: NAME
  namespace: NAME
  labels:
    app.kubernetes.io/name: NAME
    app.kubernetes.io/part-of: ledger
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: NAME
  template:
    metadata:
      labels:
        app.kubernetes.io/name: NAME
    spec:
      serviceAccountName: NAME
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: api
          image: registry.example.com/ledger/NAME:4.2.0
          args: [serve, --listen=:9000]
          ports:
            - name: grpc
              containerPort: 9000
          env:
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef:
                  name: NAME
                  key: url
          resources:
            requests:
              cpu: 250m
              memory: 256Mi
            limits:
              memory: 512Mi
          readinessProbe:
            grpc:
              port: 9000
          volumeMounts:
            - name: settings
              mountPath: /etc/ledger
      volumes:
        - name: settings
          configMap:
            name: NAME
---
apiVersion: v1
kind: Service
metadata:
  name: NAME
  namespace: NAME
spec:
  selector:
    app.kubernetes.io/name: NAME
  ports:
    - name: grpc
      port: 9000
      targetPort: grpc
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: NAME
  namespace: NAME
data:
  settings.toml: |
    service = "NAME"
    batch = 500
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: NAME
  namespace: NAME
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: NAME
  namespace: NAME
spec:
  podSelector: {}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: edge
      ports:
        - port: 9000
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: NAME
  namespace: NAME
spec:
  hostnames: [NAME.example.com]
  rules:
    - matches:
        - path:
            type: PathPrefix
            value: /v1
      backendRefs:
        - name: NAME
          port: 9000
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: NAME
  namespace: NAME
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: NAME
  namespace: NAME
spec:
  secretName: NAME-tls
  dnsNames: [NAME.example.com]
  issuerRef:
    name: NAME
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: NAME
  namespace: NAME
spec:
  groups:
    - name: NAME
      rules:
        - alert: Backlog
          expr: sum(ledger_pending{service="NAME"}) > 1000
          for: 15m
          labels:
            severity: page
          annotations:
            summary: NAME is behind.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: NAME
  namespace: NAME
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: NAME
