# The sources of the generated kinds. Versions come from go.mod; docs/generator.md describes the keys.
output: generated
inventory: inventory

sources:
  - name: k8s
    builtin: true
    packages:
      - k8s.io/api/...
      - k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/...
      - k8s.io/kube-aggregator/pkg/apis/apiregistration/...

  - name: flux
    packages:
      - github.com/fluxcd/helm-controller/api/v2
      - github.com/fluxcd/image-automation-controller/api/v1
      - github.com/fluxcd/image-reflector-controller/api/v1
      - github.com/fluxcd/kustomize-controller/api/v1
      - github.com/fluxcd/notification-controller/api/v1
      - github.com/fluxcd/notification-controller/api/v1beta3
      - github.com/fluxcd/source-controller/api/v1
      - github.com/fluxcd/source-watcher/api/v2/v1beta1

  - name: fluxoperator
    packages:
      - github.com/controlplaneio-fluxcd/flux-operator/api/v1
    crds: [config/crd/bases]

  - name: certmanager
    packages:
      - github.com/cert-manager/cert-manager/pkg/apis/acme/v1
      - github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1
    crds: [deploy/crds]

  - name: cilium
    packages:
      - github.com/cilium/cilium/pkg/k8s/apis/cilium.io/v2
      - github.com/cilium/cilium/pkg/k8s/apis/cilium.io/v2alpha1
    crds: [pkg/k8s/apis/cilium.io/client/crds]

  - name: cnpg
    packages:
      - github.com/cloudnative-pg/cloudnative-pg/api/v1
    crds: [config/crd/bases]

  - name: barman
    packages:
      - github.com/cloudnative-pg/plugin-barman-cloud/api/v1
    crds: [config/crd/bases]

  - name: externalsecrets
    packages:
      - github.com/external-secrets/external-secrets/apis/externalsecrets/v1
      - github.com/external-secrets/external-secrets/apis/externalsecrets/v1alpha1
      - github.com/external-secrets/external-secrets/apis/generators/v1alpha1
    ignoreMarkers:
      - marker: kubebuilder:validation:Items:MinLength
        reason: upstream capitalises items, so its own CRD lacks the limit too

  - name: gateway
    packages:
      - sigs.k8s.io/gateway-api/apis/v1
      - sigs.k8s.io/gateway-api/apis/v1alpha2
      - sigs.k8s.io/gateway-api/apis/v1alpha3
      - sigs.k8s.io/gateway-api/apis/v1beta1
    crds: [config/crd/experimental]
    stableCRDs: [config/crd/standard]

  - name: metallb
    packages:
      - go.universe.tf/metallb/api/v1beta1
      - go.universe.tf/metallb/api/v1beta2
    crds: [config/crd/bases]

  - name: prometheus
    packages:
      - github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1
      - github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1alpha1
    ignoreMarkers:
      - marker: kubebuilder:validation:OneOf
        reason: controller-tools has no such marker, so upstream's own CRD lacks the check too

  - name: volsync
    packages:
      - github.com/backube/volsync/api/v1alpha1
    crds: [config/crd/bases]

  - name: app
    properties: true
    packages:
      - github.com/kindsmith/kindsmith/tools/app/api
      - github.com/kindsmith/kindsmith/tools/layout/api

# The exceptions to the generic kind component.
components:
  - {group: apps, kind: DaemonSet, prefix: k8s, reason: an application's daemonset has the plain name}
  - {group: apps, kind: StatefulSet, prefix: k8s, reason: an application's statefulset has the plain name}
  - {group: batch, kind: CronJob, prefix: k8s, reason: an application's cronjob has the plain name}
  - {group: events.k8s.io, kind: Event, prefix: k8s, reason: the core Event has the plain name}
  - {group: notification.toolkit.fluxcd.io, prefix: fluxcd, reason: the plain names are too general}
  - {group: kustomize.toolkit.fluxcd.io, prefix: fluxcd, reason: kustomize has a Kustomization too}
  - {group: postgresql.cnpg.io, prefix: cnpg, reason: the plain names are too general}
  - {group: barmancloud.cnpg.io, prefix: cnpg, reason: it is a plugin of CloudNativePG}
  - {group: cilium.io, prefix: cilium, reason: Kubernetes and MetalLB have kinds of the same names}
  - {group: metallb.io, prefix: metallb, reason: Cilium has kinds of the same names}
  - {group: monitoring.coreos.com, kind: Probe, prefix: prometheus, reason: a container has probes too}
  - {group: cilium.io, kind: CiliumNetworkPolicy, ownFields: true, reason: rules go in spec or in specs}
  - {group: cilium.io, kind: CiliumClusterwideNetworkPolicy, ownFields: true, reason: rules go in spec or in specs}
  - group: monitoring.coreos.com
    kind: ThanosRuler
    rename: {labels: externalLabels}
    reason: these are Prometheus labels, and the property labels is the object's own
  - group: helm.toolkit.fluxcd.io
    kind: HelmRelease
    defaultsToName: [releaseName]
    reason: Flux would put the target namespace before the name, and a rendered chart would not
