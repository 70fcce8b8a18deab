apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: NAMEs.ledger.example.com
spec:
  group: ledger.example.com
  scope: Namespaced
  names: {kind: XNAME, plural: NAMEs}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [currency]
              properties:
                currency: {type: string, enum: [EUR, USD]}
                limit: {type: integer, minimum: 0, default: 100}
                NAME: {type: array, items: {type: string, maxLength: 63}}
