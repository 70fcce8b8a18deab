# A line that ends in "# want CODE" has that error, and no other line has any.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web:1}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: faults}
spec:
  replicas: -1 # want bounds
  selector: {matchLabels: {app: web}}
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}} # want invalid-value
  template:
    metadata: {labels: {app: shop}} # want invalid-value
    spec:
      restartPolicy: Never # want enum
      containers: [{name: web, image: web:1}]
---
# A claim takes the place of the volume of its name, which is then not checked.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: db, image: db:1, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, emptyDir: {}, secret: {}}]
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db.faults} # want invalid-value
spec:
  selector: {matchLabels: {app: db}}
  updateStrategy: {type: OnDelete, rollingUpdate: {partition: 1}} # want forbidden
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: db, image: db:1}]
      volumes: [{name: data, emtyDir: {}}] # want unknown-field
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce]} # want required
    - metadata: {name: Logs} # want invalid-value
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: many}}
  template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: agent, image: agent:1}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: faults}
spec:
  selector: {} # want invalid-value
  updateStrategy: {rollingUpdate: {maxSurge: 1}} # want invalid-value
  template: {spec: {containers: [{name: agent, image: agent:1}]}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web}
spec:
  selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web:1}]}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: web}
spec:
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web:1}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: shards}
spec:
  completionMode: Indexed
  completions: 8
  backoffLimitPerIndex: 1
  successPolicy: {rules: [{succeededIndexes: "0,2-3", succeededCount: 2}]}
  podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {containerName: work, operator: In, values: [1, 42]}}, {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
  template: {spec: {restartPolicy: Never, containers: [{name: work, image: work:1}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: faults}
spec:
  backoffLimitPerIndex: 1 # want forbidden
  selector: {matchLabels: {app: work}} # want invalid-value
  template: {spec: {containers: [{name: work, image: work:1}]}} # want required
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "*/5 * * * *"
  timeZone: Europe/Paris
  jobTemplate: {spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: work, image: work:1}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: a-name-that-leaves-no-room-for-the-suffix-of-its-jobs} # want invalid-value
spec:
  schedule: "61 * * * *" # want invalid-value
  timeZone: Europe/Atlantis # want invalid-value
  jobTemplate: {spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: work, image: work:1}]}}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 5
  behavior: {scaleDown: {policies: [{type: Pods, value: 1, periodSeconds: 60}]}}
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
    - {type: ContainerResource, containerResource: {name: memory, container: web, target: {type: AverageValue, averageValue: 1Gi}}}
    - {type: Pods, pods: {metric: {name: rate}, target: {type: AverageValue, averageValue: 10}}}
    - {type: External, external: {metric: {name: queue}, target: {type: Value, value: 10}}}
    - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: 10}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: faults}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 3
  maxReplicas: 2 # want invalid-value
  metrics: [{type: Resource}] # want required
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: faults}
spec:
  minAvailable: 150% # want invalid-value
  maxUnavailable: 1 # want forbidden
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpu}
spec:
  devices:
    requests:
      - {name: one, exactly: {deviceClassName: gpu.example.com, selectors: [{cel: {expression: "device.driver == 'gpu.example.com'"}}]}}
      - {name: any, firstAvailable: [{name: large, deviceClassName: gpu.example.com, count: 2}]}
    constraints: [{requests: [one, any/large], matchAttribute: example.com/numa}]
    config: [{opaque: {driver: gpu.example.com, parameters: {}}}]
---
apiVersion: resource.k8s.io/v1beta2
kind: ResourceClaim
metadata: {name: faults}
spec:
  devices:
    requests:
      - {name: one} # want required
      - {name: typo, exactly: {deviceClassName: gpu.example.com, selectors: [{cel: {expression: "devise.driver == 'a'"}}]}} # want invalid-value
      - {name: Two, exactly: {deviceClassName: gpu.example.com}} # want format
    constraints: [{requests: [three], matchAttribute: example.com/numa}] # want invalid-value
