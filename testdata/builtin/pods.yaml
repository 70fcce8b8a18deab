# A line that ends in "# want CODE" has that error, and no other line has any.
apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations:
    controller.kubernetes.io/pod-deletion-cost: "10"
spec:
  serviceAccountName: web
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.10], searches: [shop.svc.cluster.local], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 10.0.0.1, hostnames: [db.example.com]}]
  resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
  securityContext:
    runAsUser: 1000
    seccompProfile: {type: Localhost, localhostProfile: profiles/web.json}
    sysctls: [{name: net.core.somaxconn, value: "1024"}]
  initContainers:
    - {name: migrate, image: example.com/migrate:1}
    - name: proxy
      image: example.com/proxy:1
      restartPolicy: Always
      startupProbe: {grpc: {port: 9000}}
  containers:
    - name: web
      image: example.com/web:1
      ports: [{name: http, containerPort: 8080}, {name: dns, containerPort: 53, hostPort: 53, protocol: UDP}]
      env:
        - {name: MODE, value: fast}
        - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
        - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: web, key: token}}}
      envFrom: [{configMapRef: {name: web}}]
      resources:
        claims: [{name: gpu}]
        requests: {cpu: 100m, memory: 64Mi}
        limits: {memory: 128Mi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
      livenessProbe: {httpGet: {path: /healthz, port: http, httpHeaders: [{name: Accept, value: text/plain}]}}
      readinessProbe: {tcpSocket: {port: 8080}}
      lifecycle: {preStop: {sleep: {seconds: 5}}, postStart: {exec: {command: [/bin/true]}}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: data, mountPath: /data, subPath: web}]
      volumeDevices: [{name: disk, devicePath: /dev/xvda}]
  volumes:
    - {name: data, emptyDir: {sizeLimit: 1Gi}}
    - {name: disk, persistentVolumeClaim: {claimName: disk}}
---
apiVersion: v1
kind: Pod
metadata: {name: placed}
spec:
  containers: [{name: web, image: example.com/web:1}]
  resources: {limits: {cpu: 2}, requests: {cpu: 1}}
  nodeSelector: {kubernetes.io/os: linux}
  tolerations: [{key: example.com/spot, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
  topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [pod-template-hash]}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64]}], matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]}]
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]}}]
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: app, operator: Exists}]}}]
---
apiVersion: v1
kind: Pod
metadata: {name: volumes}
spec:
  containers: [{name: web, image: example.com/web:1}]
  volumes:
    - {name: a, configMap: {name: web, items: [{key: a, path: a.conf, mode: 256}]}}
    - {name: b, secret: {secretName: web}}
    - {name: c, hostPath: {path: /var/log, type: Directory}}
    - {name: d, nfs: {server: nfs.example.com, path: /exports}}
    - {name: e, csi: {driver: secrets.example.com, nodePublishSecretRef: {name: web}}}
    - {name: f, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}, {path: cpu, resourceFieldRef: {containerName: web, resource: limits.cpu}}]}}
    - {name: g, projected: {sources: [{serviceAccountToken: {path: token, expirationSeconds: 600}}, {secret: {name: web, items: [{key: a, path: a}]}}]}}
    - {name: h, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
    - {name: i, iscsi: {targetPortal: "10.0.0.2:3260", iqn: "iqn.2001-04.com.example:storage", lun: 0}}
    - {name: j, fc: {targetWWNs: [500a0982991b8dc5], lun: 2}}
    - {name: k, azureDisk: {diskName: a, diskURI: "https://example.com/a.vhd"}}
    - {name: l, quobyte: {registry: "registry:7861", volume: a}}
    - {name: m, image: {reference: example.com/data:1}}
---
apiVersion: v1
kind: Pod
metadata: {name: faults}
spec:
  dnsPolicy: None
  dnsConfig: {searches: [not valid]} # want invalid-value required
  hostNetwork: true
  initContainers:
    - name: web # want invalid-value
      image: example.com/init:1
      livenessProbe: {tcpSocket: {port: 80}} # want forbidden
  containers:
    - name: web # want required
      ports:
        - {name: a-name-of-sixteen, containerPort: 80} # want format
        - {containerPort: 81, hostPort: 82} # want invalid-value
        - {containerPort: 70000} # want bounds
      env:
        - {name: A, value: a, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}} # want forbidden
        - {name: B, valueFrom: {fieldRef: {fieldPath: spec.image}}} # want enum
      envFrom: [{prefix: A_}] # want required
      resources:
        requests:
          cpu: 2 # want invalid-value
          gpu: 1 # want invalid-value
        limits: {cpu: 1}
      readinessProbe: {periodSeconds: 5} # want required
      livenessProbe: {exec: {command: [/bin/true]}, successThreshold: 2} # want invalid-value
      securityContext: {privileged: true, allowPrivilegeEscalation: false} # want invalid-value
      volumeMounts:
        - {name: absent, mountPath: /a} # want invalid-value
        - {name: data, mountPath: /b, subPath: ../up} # want format
        - {name: data, mountPath: /b} # want duplicate-item
  tolerations: [{operator: Equal}] # want invalid-value
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In}]}] # want required
  volumes:
    - {name: data, emptyDir: {}, secret: {secretName: a}} # want forbidden
    - {name: config, configMap: {}} # want required
    - {name: both, projected: {sources: [{secret: {name: a, items: [{key: a, path: a}]}}, {configMap: {name: a, items: [{key: a, path: a}]}}]}} # want invalid-value
---
apiVersion: v1
kind: Pod
metadata:
  name: profiles
  annotations:
    seccomp.security.alpha.kubernetes.io/pod: docker/default
    container.apparmor.security.beta.kubernetes.io/web: unconfined # want forbidden
spec:
  securityContext: {seccompProfile: {type: RuntimeDefault}}
  containers: [{name: web, image: example.com/web:1, securityContext: {appArmorProfile: {type: RuntimeDefault}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: hooks}
spec:
  containers: [{name: a, image: a}]
  initContainers:
    - {name: b, image: a, lifecycle: {}}
    - {name: c, image: a, lifecycle: {preStop: {sleep: {seconds: 1}}}} # want forbidden
---
apiVersion: v1
kind: Pod
metadata: {name: endless-pages}
spec:
  containers:
    - name: web
      image: example.com/web:1
      resources: {limits: {cpu: 1, hugepages-1e64: 1}} # want invalid-value
