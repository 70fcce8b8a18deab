package builtin_test

import (
	"testing"

	"github.com/kindsmith/kindsmith/tools/app"
)

func TestRouting(t *testing.T) {
	const sources = "networkPolicy: {trafficSources: [{namespace: edge}]}"
	byIngress := app.Options{ReservedKeys: []string{"cert-manager.io/"}, Profiles: profile(
		`expose: {rendering: {controllerType: ingress, certManagerClusterIssuer: acme, allowedHostnameWildcard: "*.example.com"}}, ingress: {rendering: {ingressClassName: unsealed, ` + sources + `}}`)}
	byGateway := app.Options{Profiles: profile("expose: {rendering: {controllerType: gateway, gatewayName: g}}")}
	expose := func(properties string) []string { return list(web("", trait("expose", properties))) }
	route := func(paths string) string {
		return trait("ingress", "rules: [{host: a.example.com, paths: ["+paths+"]}]")
	}
	play(t, []scenario{
		{name: "an emitted trait is sealed", components: expose("hostnames: [a.example.com]"), options: byIngress, claims: list(
			`Ingress web-ingress spec.ingressClassName = absent`, `NetworkPolicy web-allow-ingress-traffic kind = absent`,
			`Ingress web-ingress metadata.annotations = {"cert-manager.io/cluster-issuer":"acme"}`, `Ingress web-ingress spec.tls = [{"hosts":["a.example.com"],"secretName":"web-tls"}]`)},
		{name: "a route's rule as an Ingress", components: expose("hostnames: [a.example.com], rules: [{matches: [{path: {type: Exact, value: /a}}]}]"), options: byIngress,
			claims: list(`Ingress web-ingress spec.rules[0].http.paths[0].pathType = "Exact"`)},
		{name: "one that no Ingress can say", components: expose("hostnames: [a.example.com], rules: [{matches: [{method: GET}]}]"), options: byIngress, problems: list("rules[0]")},
		{name: "a host's rule as a route", components: expose("rules: [{host: a.example.com, paths: [{path: /a}]}]"), options: byGateway, claims: list(
			`HTTPRoute web-httproute spec = {"hostnames":["a.example.com"],"parentRefs":[{"name":"g","namespace":"gateway-system"}],"rules":[{"backendRefs":[{"name":"web","port":80}],"matches":[{"path":{"type":"PathPrefix","value":"/a"}}]}]}`)},
		{name: "no profile", components: expose("hostnames: [a.example.com]"), problems: list("[capability]")},
		{name: "reserved", components: expose("hostnames: [a.example.com], controllerType: ingress"), options: byIngress, problems: list("[reserved-property]")},
		{name: "reserved on the trait below", components: list(web("", trait("ingress", `allowedHostnameWildcard: "*", `+sources+", rules: [{host: a.example.com, paths: [{}]}]"))),
			problems: list("allowedHostnameWildcard: only the cluster profile", "networkPolicy: only the cluster profile")},
		{name: "a foreign host", components: expose("hostnames: [a.example.org]"), options: byIngress, problems: list("only hosts of *.example.com", "only hosts of *.example.com")},
		{name: "against the platform's annotation", components: expose("hostnames: [a.example.com], annotations: {cert-manager.io/cluster-issuer: mine}"), options: byIngress, problems: list("contradicts")},
		{name: "groups that nothing checks", components: expose("hostnames: [a.example.com], allowedGroups: [staff]"), options: byGateway, problems: list("allowedGroups")},
		{name: "a fault in the profile", components: expose("hostnames: [a.example.com]"), options: app.Options{Profiles: profile("expose: {rendering: {controllerType: mesh}}")}, problems: list("profile.yaml:4:")},
		{name: "traffic reaches each backend", options: byIngress, components: list(
			web("", route("{backend: one}, {path: /b, backend: outside, port: 9, backendSelector: {matchLabels: {run: outside}}}")),
			component("service", "selector: {run: one}, ports: [{port: 80, targetPort: 8080}]")), claims: list(
			`NetworkPolicy one-allow-ingress-traffic spec.ingress[0].ports = [{"port":8080,"protocol":"TCP"}]`, `NetworkPolicy one-allow-ingress-traffic spec.podSelector.matchLabels = {"run":"one"}`,
			`NetworkPolicy outside-allow-ingress-traffic metadata.labels = absent`, `NetworkPolicy outside-allow-ingress-traffic spec.podSelector.matchLabels = {"run":"outside"}`,
			`NetworkPolicy web-allow-ingress-traffic kind = absent`)},
		{name: "a port that the Service lacks", components: list(web("", route("{port: 81}"))), problems: list("has no port 81")},
	})
}

func TestTraits(t *testing.T) {
	play(t, []scenario{
		{name: "the author outranks the profile", components: list(web("", trait("certificate", "secretName: c, dnsNames: [a.example.com], duration: 1000h"))),
			options: app.Options{Profiles: profile("certificate: {rendering: {issuerRef: {name: acme}, duration: 900h}}")},
			claims:  list(`Certificate c spec.duration = "1000h"`, `Certificate c spec.issuerRef = {"kind":"ClusterIssuer","name":"acme"}`)},
		{name: "one remote key", components: list(web("", trait("external-secret", "secretName: s, targetSecretName: t, remoteRef: {key: k}, secretStoreRef: {name: v}, mountPath: /s"))),
			claims: list(`ExternalSecret s spec.data = [{"remoteRef":{"key":"k"},"secretKey":"s"}]`, `Deployment web `+pod+`volumes[0].secret.secretName = "t"`)},
		{name: "traits on a kind component", components: list(component("deployment", "objectName: d, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, "+image+"}]}}",
			trait("scaler", "maxReplicas: 2, enablePDB: true"), trait("networkpolicy", "egress: [{}]"), trait("security-context", "psaLevel: privileged, fsGroup: 0"))), claims: list(
			`HorizontalPodAutoscaler one-hpa spec.scaleTargetRef.name = "d"`, `PodDisruptionBudget one-pdb spec.selector.matchLabels = {"a":"b"}`, `Deployment d `+pod+`securityContext = {"fsGroup":0}`,
			`NetworkPolicy one-allow spec = {"egress":[{}],"podSelector":{"matchLabels":{"launcher.gokure.dev/component":"one"}},"policyTypes":["Egress"]}`)},
		{name: "a level alone", components: list(component("configmap", "", trait("security-context", "psaLevel: restricted"))), claims: list(`ConfigMap one kind = "ConfigMap"`)},
		{name: "a null is no rule that allows all", components: list(web("", trait("networkpolicy", "ingress: [null]"))), problems: list("item 0 is null")},
		{name: "pods that cannot share a claim", components: list(web("volumes: [{name: d, mountPath: /d, type: pvc, size: 1Gi}]", trait("scaler", "maxReplicas: 2, pdbName: p"))), problems: list("cannot share", "pdbName")},
		{name: "a collision names both", components: list(web("", trait("configmap", "name: one")), component("configmap", "")),
			problems: list(`ConfigMap shop/one comes from both trait configmap of component "web" at app.yaml:5 and component "one" at app.yaml:6`)},
	})
	for traitType, properties := range map[string]string{
		"scaler": "maxReplicas: 2", "rbac": "rules: [{resources: [pods], verbs: [get]}]", "networkpolicy": "ingress: []", "cilium-networkpolicy": "name: c, ingress: [{}]",
		"security-context": "psaLevel: baseline, fsGroup: 1", "configmap": "name: c, mountPath: /c", "ingress": "rules: [{host: a.example.com, paths: [{}]}]",
		"httproute": "gatewayName: g, rules: [{}]", "external-secret": "secretName: s, secretStoreRef: {name: v}, remoteRef: {key: k}, envFrom: true",
	} {
		play(t, []scenario{{name: traitType + " on nothing", components: list(component("secret", "", trait(traitType, properties))), problems: list("would apply to nothing")}})
	}
}
