# Names and shapes that are hard to say in Go.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: odd-things.3d.example.com}
spec:
  group: 3d.example.com
  scope: Cluster
  names: {kind: odd-thing, plural: odd-things}
  versions:
    - name: type
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            getName: {type: string}
            objectMeta: {type: string}
            spec:
              type: object
              properties:
                "-": {type: string}
                3d: {type: boolean}
                foo-bar: {type: integer}
                fooBar: {type: integer, format: int32}
                foo_bar: {type: number}
                deepCopy: {type: string, default: shallow}
                type: {type: string, enum: ["", "*", "=", "!=", tcp, TCP, 1.2.3, "a\"`\n*/", 名前]}
                名前: {type: string}
                x.y/z: {x-kubernetes-int-or-string: true}
                quoted:
                  type: object
                  properties: {'a"b': {type: string}, "c,d": {type: string}}
                source: &reference
                  type: object
                  required: [name]
                  properties: {name: {type: string}, keys: {type: array, items: {type: string}}}
                targets: {type: array, items: *reference}
                byZone: {type: object, additionalProperties: *reference}
                grid: {type: array, items: {type: object, additionalProperties: {type: array, items: *reference}}}
                gaps: {type: array, items: {type: string, nullable: true}}
                blobs: {type: object, additionalProperties: {type: string, format: byte}}
                free: {type: object, additionalProperties: {x-kubernetes-preserve-unknown-fields: true}}
            status:
              type: object
              properties:
                seen: {type: string, format: date-time}
                conditions:
                  type: array
                  items:
                    type: object
                    required: [type, status, lastTransitionTime, reason, message]
                    properties:
                      type: {type: string}
                      status: {type: string, enum: ["True", "False", Unknown]}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
                      reason: {type: string}
                      message: {type: string}
