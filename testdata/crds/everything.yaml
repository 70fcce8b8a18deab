# One field for each feature of the schema language that a CRD may use.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: everythings.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Everything, plural: everythings}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          x-kubernetes-validations:
            - rule: self.metadata.name != 'a.b' && self.kind == 'Everything' && !has(self.status)
          properties:
            metadata:
              type: object
              properties:
                name: {type: string, maxLength: 20}
            status:
              type: object
              default: {replicas: 1}
              required: [replicas]
              properties:
                replicas: {type: integer}
            spec:
              type: object
              x-kubernetes-validations:
                - rule: "!has(self.replicas) || self.replicas <= self.limit"
                  messageExpression: "'at most ' + string(self.limit)"
                  fieldPath: .replicas
                - rule: "!has(self.x__dash__ray) || !has(self.__namespace__) || self.x__dash__ray != self.namespace"
                - rule: self.limit == oldSelf.limit
                - rule: oldSelf.hasValue() || self.limit != 101
                  optionalOldSelf: true
              properties:
                replicas: {type: integer}
                limit: {type: integer, format: int32, default: 100}
                x-ray: {type: string}
                namespace: {type: string}
                even: {type: integer, multipleOf: 2, minimum: 0, exclusiveMinimum: true}
                ratio: {type: number, format: float, maximum: 1.5, exclusiveMaximum: true}
                level: {type: number, enum: [1, 2.5]}
                wide: {type: integer, format: int32, maximum: 4294967295}
                maybe: {type: string, nullable: true, default: set, maxLength: 3}
                maybeMode: {type: string, nullable: true, enum: [a, b, null]}
                port: {x-kubernetes-int-or-string: true, minimum: 1, pattern: '^[a-z]+$'}
                address:
                  type: string
                  anyOf: [{format: ipv4}, {format: ipv6}]
                  not: {enum: [10.0.0.1]}
                unformatted: {type: string, format: no-such-format}
                timeout:
                  type: string
                  format: duration
                  x-kubernetes-validations: [{rule: self <= duration('24h')}]
                when: {type: string, format: date-time}
                blob: {type: string, format: byte}
                tags:
                  type: array
                  maxItems: 3
                  x-kubernetes-list-type: set
                  items: {type: string, default: tag}
                points:
                  type: array
                  x-kubernetes-list-type: set
                  items:
                    type: object
                    x-kubernetes-map-type: atomic
                    properties: {a: {type: boolean}, b: {type: boolean}}
                ports:
                  type: array
                  minItems: 1
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  x-kubernetes-validations: [{rule: 'self.all(p, p.port != 80 || p.protocol == "TCP")'}]
                  items:
                    type: object
                    required: [port]
                    properties:
                      port: {type: integer}
                      protocol: {type: string, enum: [TCP, UDP], default: TCP}
                holes:
                  type: array
                  items: {type: integer, nullable: true}
                weights:
                  type: object
                  maxProperties: 1
                  additionalProperties: {type: integer, default: 1, minimum: 1}
                  x-kubernetes-validations: [{rule: "self.all(k, k != 'cpu')"}]
                loose: {type: object, additionalProperties: true}
                free: {x-kubernetes-preserve-unknown-fields: true}
                freeItems:
                  type: array
                  x-kubernetes-preserve-unknown-fields: true
                  items:
                    type: object
                    properties:
                      inner: {type: object, properties: {a: {type: string}}}
                tuning:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  required: [mode]
                  properties:
                    mode: {type: string}
                    nested:
                      type: object
                      default: {}
                      properties: {depth: {type: integer, default: 2}}
                source:
                  type: object
                  oneOf: [{required: [git]}, {required: [oci]}]
                  allOf: [{properties: {git: {minLength: 3}}}]
                  properties: {git: {type: string}, oci: {type: string}}
                template:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-validations: [{rule: "self.kind != 'UPPER'"}]
                  properties:
                    metadata:
                      type: object
                      properties:
                        name: {type: string}
                        namespace: {type: string}
                        labels: {type: object, additionalProperties: {type: string}}
                    data: {type: string}
