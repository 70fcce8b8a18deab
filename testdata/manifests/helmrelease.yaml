apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: cache
  namespace: shop
spec:
  interval: 30m
  chartRef:
    kind: OCIRepository
    name: cache
  dependsOn:
    - name: storage
      namespace: platform
  install:
    remediation:
      retries: 3
  upgrade:
    cleanupOnFail: true
    remediation:
      strategy: rollback
      retries: 3
  valuesFrom:
    - kind: Secret
      name: cache-credentials
  values:
    replicaCount: 2
    image:
      repository: registry.example.com/cache
      tag: 7.4.1
    podDisruptionBudget: null
    persistence:
      enabled: true
      size: 8Gi
    resources:
      requests:
        cpu: 50m
        memory: 64Mi
    metrics:
      enabled: true
      serviceMonitor:
        enabled: true
