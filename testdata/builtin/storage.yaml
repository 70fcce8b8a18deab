# A line that ends in "# want CODE" has that error, and no other line has any.
apiVersion: v1
kind: ConfigMap
metadata: {name: faults}
data:
  a/b: text # want format
  both: text
binaryData:
  both: dGV4dA== # want invalid-value
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
type: kubernetes.io/tls
data: {tls.crt: dGV4dA==}
stringData: {tls.key: text}
---
apiVersion: v1
kind: Secret
metadata: {name: faults}
type: kubernetes.io/tls
data: {tls.crt: dGV4dA==} # want required
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: not JSON} # want invalid-value
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: disk-1}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: faults}
spec: # want required
  capacity: {storage: 0} # want invalid-value
  accessModes: [ReadWriteOncePod, ReadOnlyMany] # want forbidden
  local: {path: /mnt/disk}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: disk}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
---
# The server drops a dataSource of any other kind.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: filled}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  dataSource: {kind: Backup}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
parameters: {type: ssd}
allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [a, b]}]}]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: faults}
provisioner: not valid # want invalid-value
reclaimPolicy: Recycle # want enum
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: shop}
spec:
  hard: {pods: 10, requests.cpu: 4, count/deployments.apps: 5}
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: faults}
spec:
  hard:
    deployments: 5 # want invalid-value
    pods: 1500m # want invalid-value
---
apiVersion: v1
kind: LimitRange
metadata: {name: shop}
spec:
  limits:
    - {type: Container, min: {cpu: 100m}, defaultRequest: {cpu: 200m}, default: {cpu: 500m}, max: {cpu: 1}, maxLimitRequestRatio: {cpu: 4}}
    - {type: PersistentVolumeClaim, max: {storage: 10Gi}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: faults}
spec:
  limits:
    - {type: Container, min: {cpu: 2}, max: {cpu: 1}} # want invalid-value
    - {type: Pod, default: {cpu: 1}} # want forbidden
