package audit

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// doubt says when something that was not read may supply a target that no build has.
type doubt uint8

const (
	// ifStated needs a chart's values to state its kind and its name.
	ifStated doubt = iota
	// ifNamed needs them to state the name, or the release to be named alike.
	ifNamed
	// ifAnyChart is for what charts make under names of their own.
	ifAnyChart
	// ifAnyNeighbour is for what any chart or operator in the namespace may make.
	ifAnyNeighbour
)

// reference is a field that names another object. To check one more, add a row.
type reference struct {
	// from lists the kinds that have the field, as Kind.group.
	from string
	// path leads to a name, or to an object with name and perhaps kind, group and namespace. [] is each item.
	path string
	// to is the target's kind, as Kind.group, where the field does not say.
	to string
	// only are the kinds of target to look for, if not all.
	only  string
	doubt doubt
	// granted is set where another namespace must allow it with a ReferenceGrant.
	granted bool
}

const (
	fluxKustomization = "Kustomization.kustomize.toolkit.fluxcd.io"
	helmRelease       = "HelmRelease.helm.toolkit.fluxcd.io"
	anySource         = "." + sourceGroup
	gateway           = "Gateway." + gatewayGroup
	listenerSet       = "ListenerSet." + gatewayGroup
	routes            = "HTTPRoute." + gatewayGroup + " GRPCRoute." + gatewayGroup + " TLSRoute." + gatewayGroup + " TCPRoute." + gatewayGroup + " UDPRoute." + gatewayGroup
	externalSecret    = "ExternalSecret." + secretsGroup
	secretStore       = "SecretStore." + secretsGroup
)

var references = []reference{
	{from: fluxKustomization, path: "spec.dependsOn[]", to: fluxKustomization},
	{from: fluxKustomization, path: "spec.sourceRef", to: anySource},
	{from: fluxKustomization, path: "spec.postBuild.substituteFrom[]", doubt: ifNamed},
	{from: helmRelease, path: "spec.dependsOn[]", to: helmRelease},
	{from: helmRelease, path: "spec.chart.spec.sourceRef", to: anySource},
	{from: helmRelease, path: "spec.chartRef", to: anySource},
	{from: helmRelease, path: "spec.valuesFrom[]"},
	{from: "HelmChart" + anySource, path: "spec.sourceRef", to: anySource},
	{from: "ArtifactGenerator.source.extensions.fluxcd.io", path: "spec.sources[]", to: anySource},
	{from: "ImageUpdateAutomation.image.toolkit.fluxcd.io", path: "spec.sourceRef", to: "GitRepository" + anySource},
	{from: "ImagePolicy.image.toolkit.fluxcd.io", path: "spec.imageRepositoryRef", to: "ImageRepository.image.toolkit.fluxcd.io"},
	{from: "Alert.notification.toolkit.fluxcd.io", path: "spec.providerRef", to: "Provider.notification.toolkit.fluxcd.io"},

	{from: externalSecret, path: "spec.secretStoreRef", to: secretStore, doubt: ifNamed},
	{from: externalSecret, path: "spec.data[].sourceRef.storeRef", to: secretStore, doubt: ifNamed},
	{from: externalSecret, path: "spec.dataFrom[].sourceRef.storeRef", to: secretStore, doubt: ifNamed},
	{from: "Cluster" + externalSecret, path: "spec.externalSecretSpec.secretStoreRef", to: secretStore, only: "Cluster" + secretStore, doubt: ifNamed},
	{from: "PushSecret." + secretsGroup, path: "spec.secretStoreRefs[]", to: secretStore, doubt: ifNamed},
	{from: "Certificate.cert-manager.io", path: "spec.issuerRef", to: "Issuer.cert-manager.io", doubt: ifAnyChart},

	{from: routes + " " + listenerSet, path: "spec.parentRefs[]", to: gateway, only: gateway + " " + listenerSet, doubt: ifNamed},
	{from: listenerSet, path: "spec.parentRef", to: gateway, doubt: ifNamed},
	{from: routes, path: "spec.rules[].backendRefs[]", to: "Service", doubt: ifAnyNeighbour, granted: true},
	{from: gateway, path: "spec.gatewayClassName", to: "GatewayClass." + gatewayGroup, doubt: ifNamed},
	{from: gateway + " " + listenerSet, path: "spec.listeners[].tls.certificateRefs[]", to: "Secret", doubt: ifNamed, granted: true},
}

// isClusterScoped reports whether a target's kind has no namespace. The kinds in the table say so in their names.
func isClusterScoped(kind schema.GroupKind) bool {
	return strings.HasPrefix(kind.Kind, "Cluster") || strings.Contains(kind.Kind, "ClusterIssuer") || strings.HasSuffix(kind.Kind, "Class")
}

// promises returns what a controller will make because of an object.
func promises(o *object) (made []id) {
	add := func(kind schema.GroupKind, namespace, name string) {
		made = append(made, o.target(kind, namespace, name))
	}
	target := func(spec *document.Node, namespace, name string) {
		add(schema.GroupKind{Kind: cmp.Or(spec.GetString("target", "manifest", "kind"), secretKind.Kind)}, namespace, cmp.Or(spec.GetString("target", "name"), name))
	}
	switch spec := o.root.Get("spec"); o.GroupKind.String() {
	case externalSecret:
		target(spec, "", o.name)
	case "Cluster" + externalSecret:
		target(spec.Get("externalSecretSpec"), anywhere, cmp.Or(spec.GetString("externalSecretName"), o.name))
	case "Certificate.cert-manager.io":
		add(secretKind, "", spec.GetString("secretName"))
	case "SealedSecret.bitnami.com":
		add(secretKind, "", o.name)
	case generatorKind.String():
		for _, artifact := range spec.Items("artifacts") {
			add(artifactKind, "", artifact.GetString("name"))
		}
	case gateway, listenerSet:
		// With one of these annotations, cert-manager issues the listeners' certificates.
		if annotations := o.root.Get("metadata", "annotations"); annotations.Get("cert-manager.io/issuer") != nil || annotations.Get("cert-manager.io/cluster-issuer") != nil {
			for _, listener := range spec.Items("listeners") {
				for _, ref := range listener.Items("tls", "certificateRefs") {
					add(secretKind, "", ref.GetString("name"))
				}
			}
		}
	}
	return made
}

// promiser returns the object because of which a controller will make another, or nil.
func (c *cluster) promiser(wanted id) *object {
	everywhere := wanted
	everywhere.namespace = anywhere
	return cmp.Or(c.promised[wanted], c.promised[everywhere])
}
