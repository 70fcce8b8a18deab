apiVersion: launcher.gokure.dev/v1alpha1
kind: Application
metadata: {name: platform, namespace: platform}
spec:
  components:
    - name: agent
      type: daemonset
      properties: {image: registry.example.com/agent:3.0.0, port: 9100, tolerations: [{operator: Exists}]}
      traits:
        - type: cilium-networkpolicy
          properties: {name: agent, egress: [{toEntities: [kube-apiserver]}]}
        - type: httproute
          properties: {gatewayName: internal, rules: [{matches: [{path: {value: /metrics}}]}]}
    - name: queue
      type: statefulset
      properties:
        image: registry.example.com/queue:4.2.0
        port: 5672
        volumeClaimTemplates: [{name: data, size: 10Gi, mountPath: /data}]
      traits:
        - type: ingress
          properties: {rules: [{host: queue.example.com, paths: [{portName: http}]}]}
        - type: certificate
          properties: {secretName: queue-tls, dnsNames: [queue.example.com]}
    - name: dashboard
      type: helm
      properties:
        chart: dashboard
        version: 1.2.3
        source: {url: "https://charts.example.com"}
        valuesMode: configMap
        values: {replicas: 2}
        secretValues: {admin: {password: example-only}}
    - name: greeter
      type: helmtemplate
      properties: {source: {path: chart}, values: {greeting: hello}}
    - name: tenants
      type: oci
      properties: {source: {url: "oci://registry.example.com/tenants"}, version: 1.0.0}
    - name: gadgets
      type: crd
      properties:
        inline: |
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: gadgets.example.com}
          spec:
            group: example.com
            scope: Namespaced
            names: {kind: Gadget, plural: gadgets}
            versions:
              - name: v1
                served: true
                storage: true
                schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}
    - name: extras
      type: manifests
      properties:
        inline: |
          apiVersion: example.com/v1
          kind: Gadget
          metadata: {name: first}
          size: 3
    - name: urgent
      type: passthrough
      properties:
        object: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1000}
    - name: limits
      type: limitrange
      properties:
        objectName: defaults
        labels: {team: platform}
        limits: [{type: Container, default: {memory: 256Mi}}]
