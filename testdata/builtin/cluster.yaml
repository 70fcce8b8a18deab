# A line that ends in "# want CODE" has that error, and no other line has any.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "shop:reader"}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}, {nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: faults}
rules:
  - {resources: [pods], verbs: [get]} # want required
  - {nonResourceURLs: [/metrics], verbs: [get]} # want forbidden
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: web}, {kind: Group, name: "system:authenticated"}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: faults}
roleRef: {kind: Role, name: reader} # want enum
subjects: [{kind: ServiceAccount, name: web}] # want required
---
apiVersion: v1
kind: Namespace
metadata:
  name: a.b # want invalid-value
  finalizers: [cleanup] # want invalid-value
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: faults}
value: 2000000000 # want forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: shop}
webhooks:
  - name: check.shop.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: shop, name: check, path: /check}}
    matchConditions: [{name: labelled, expression: has(object.metadata.labels)}]
    rules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: faults}
webhooks:
  - name: check # want format
    admissionReviewVersions: [v2] # want invalid-value
    sideEffects: Some # want enum
    clientConfig: {url: "http://example.com"} # want invalid-value
    matchConditions: [{name: broken, expression: "1 +"}] # want invalid-value
    rules: [{apiGroups: ["*", apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}] # want invalid-value
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: replicas}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]}
  variables: [{name: most, expression: int(params.data.most)}]
  validations: [{expression: object.spec.replicas <= variables.most, messageExpression: "'at most ' + string(variables.most)"}]
  auditAnnotations: [{key: replicas, valueExpression: string(object.spec.replicas)}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: faults}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]}
  validations:
    - expression: params.most > 1 # want invalid-value
    - expression: "'text'" # want invalid-value
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: replicas}
spec: {policyName: replicas, validationActions: [Deny], paramRef: {name: limits, parameterNotFoundAction: Deny}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: label}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]}
  reinvocationPolicy: Never
  mutations:
    - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'a': 'b'}}}"}}
    - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/spec/paused'}]"}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.example.com}
spec: {group: metrics.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, service: {namespace: shop, name: metrics}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: metrics} # want invalid-value
spec: {group: metrics.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets} # want invalid-value
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            size: {minimum: 1} # want required
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: shop}
spec:
  priorityLevelConfiguration: {name: shop}
  rules:
    - subjects: [{kind: ServiceAccount, serviceAccount: {namespace: shop, name: "*"}}]
      resourceRules: [{verbs: [get], apiGroups: ["*"], resources: ["*"], namespaces: [shop]}]
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/metrics/*]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: shop}
spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4}}}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: faults}
spec: {type: Limited} # want required
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: faults}
spec:
  signerName: signer # want invalid-value
  request: dGV4dA== # want invalid-value
  usages: [client auth]
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: started, namespace: default}
eventTime: "2026-01-02T03:04:05.000001Z"
action: Start
reason: Started
type: Normal
reportingController: example.com/shop
reportingInstance: shop-0
---
apiVersion: certificates.k8s.io/v1
kind: ClusterTrustBundle
metadata: {name: example}
spec:
  trustBundle: |
    -----BEGIN CERTIFICATE-----
    MIIBOjCB7aADAgECAhRrozq25YoHn7WXmpsERctSvSQR2zAFBgMrZXAwEjEQMA4G
    A1UEAwwHZXhhbXBsZTAgFw0yNzAxMDQxMjM5MDdaGA8yMTI2MTIxMTEyMzkwN1ow
    EjEQMA4GA1UEAwwHZXhhbXBsZTAqMAUGAytlcAMhABnuaKzAcIEx8lfYv0CWt5sa
    qpbic5xbrot9WmSdJASlo1MwUTAdBgNVHQ4EFgQUa3mzO5dTnuJOuSZ+lOocnmeU
    hwUwHwYDVR0jBBgwFoAUa3mzO5dTnuJOuSZ+lOocnmeUhwUwDwYDVR0TAQH/BAUw
    AwEB/zAFBgMrZXADQQDGnz21gTq34KXloakt5ffzbp6GwR3O05Lnci388sxy0Rfn
    50p6mC21f117f9/VnZdTF8LrF0NJOEG/wvHvSZoC
    -----END CERTIFICATE-----
