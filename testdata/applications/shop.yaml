apiVersion: launcher.gokure.dev/v1alpha1
kind: Application
metadata: {name: shop, namespace: shop}
spec:
  components:
    - name: storefront
      type: webservice
      properties:
        image: registry.example.com/storefront:2.1.0
        port: 8080
        replicas: 2
        env: [{name: MODE, value: live}]
        resources: {requests: {cpu: 100m, memory: 128Mi}}
        probes: {readiness: {httpGet: {path: /ready, port: http}}}
        affinity: {enablePodAntiAffinity: true}
        volumes: [{name: tmp, mountPath: /tmp}]
      traits:
        - type: expose
          properties: {hostnames: [shop.example.com], sslRedirect: true, allowedGroups: [staff]}
        - type: expose
          properties: {scope: internal, hostnames: [shop.internal]}
        - type: scaler
          properties: {minReplicas: 2, maxReplicas: 6, enablePDB: true}
        - type: configmap
          properties: {name: storefront-settings, data: {theme: dark}, mountPath: /etc/shop}
        - type: external-secret
          properties: {secretName: payments, data: [{secretKey: token}], envFrom: true}
        - type: security-context
          properties: {psaLevel: restricted, runAsUser: 1000}
    - name: mailer
      type: worker
      properties:
        image: registry.example.com/mailer:1.4.0
        volumes: [{name: spool, mountPath: /spool, type: pvc, size: 1Gi}]
      traits:
        - type: rbac
          properties: {rules: [{resources: [configmaps], verbs: [get]}], clusterWide: true}
        - type: networkpolicy
          properties: {ingress: []}
        - type: volsync
          properties: {sourcePVC: mailer-spool, schedule: "0 3 * * *"}
        - type: prune-protection
    - name: report
      type: cronjob
      properties: {image: registry.example.com/report:1.0.0, schedule: "0 6 * * *"}
      traits:
        - type: secret
          properties: {name: report-login, stringData: {user: reporter}}
        - type: pvc
          properties: {name: reports, size: 5Gi}
        - type: force-replace
    - name: orders
      type: postgresql
      annotations: {launcher.gokure.dev/tier: services}
      properties:
        replicas: 3
        objectStore: {destinationPath: "s3://backups/orders", secretName: backups, retentionPolicy: 30d}
        replication: {synchronous: {method: any}}
        monitoring: {enabled: true}
        pooler: {enabled: true, poolMode: transaction}
        managedRoles: [{name: reader, login: true, passwordSecret: reader-login}]
        databases: [{name: ledger, owner: reader, extensions: [{name: pgcrypto}]}]
  policies:
    - {name: late, type: placement, properties: {component: storefront, tier: apps}}
    - {name: order, type: dependency, properties: {rules: [{component: mailer, dependsOn: [orders]}]}}
