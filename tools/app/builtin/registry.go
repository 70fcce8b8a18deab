// Package builtin has the rules of kindsmith build: a component for each kind
// that the inventory offers, and the hand-written components, traits and policies.
package builtin

import (
	"fmt"

	"github.com/kindsmith/kindsmith/generated/app/tables"
	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/internal/reach"
)

// The roles of the names that these rules ask [app.Options.Naming] for.
const (
	RoleDeployment        app.Role = "workload-deployment"
	RoleService           app.Role = "workload-service"
	RoleServiceAccount    app.Role = "workload-serviceaccount"
	RoleVolumeClaim       app.Role = "workload-volume-claim"
	RoleCluster           app.Role = "postgresql-cluster"
	RoleObjectStore       app.Role = "postgresql-objectstore"
	RolePooler            app.Role = "postgresql-pooler"
	RoleDatabase          app.Role = "postgresql-database"
	RoleSource            app.Role = "helm-source"
	RoleRelease           app.Role = "helm-release"
	RoleValuesConfigMap   app.Role = "values-configmap"
	RoleValuesSecret      app.Role = "values-secret"
	RoleHookGroup         app.Role = "hook-group"
	RoleLayout            app.Role = "layout"
	RoleOCIKustomization  app.Role = "oci-kustomization"
	RoleOCISource         app.Role = "oci-source"
	RoleHPA               app.Role = "hpa"
	RolePDB               app.Role = "pdb"
	RoleRBAC              app.Role = "rbac"
	RoleNetworkPolicy     app.Role = "networkpolicy"
	RoleIngress           app.Role = "ingress"
	RoleHTTPRoute         app.Role = "httproute"
	RoleReplicationSource app.Role = "volsync-replicationsource"
)

// Registry returns a new registry of all the [Definitions], to which a caller may add.
func Registry() *app.Registry {
	registry := new(app.Registry)
	if err := registry.Register(Definitions()...); err != nil {
		panic(err) // two built-in types share a name, which no input can cause
	}
	return registry
}

// Definitions returns every built-in type.
func Definitions() []app.Definition {
	const account, claim = "serviceaccount", "persistentvolumeclaim"
	all := []app.Definition{
		rule(&tables.WebserviceKind, lowerWebservice, "deployment", "service", account, claim),
		rule(&tables.WorkerKind, lowerWorker, "deployment", account, claim),
		rule(&tables.CronJobKind, lowerCronJob, "k8s-cronjob", account, claim),
		rule(&tables.DaemonSetKind, lowerDaemonSet, "k8s-daemonset", "service", account, claim),
		rule(&tables.StatefulSetKind, lowerStatefulSet, "k8s-statefulset", "service", account, claim),
		rule(&tables.PostgreSQLKind, lowerPostgreSQL, "cnpg-cluster", "cnpg-objectstore", "cnpg-pooler", "cnpg-database"),
		rule(&tables.OCIKind, lowerOCI, "ocirepository", "fluxcd-kustomization"),
		secret(rule(&tables.HelmKind, lowerHelm, "helmrelease", "helmrepository", "ocirepository", "configmap", "secret"), "secretValues"),
		secret(rule(&tables.HelmTemplateKind, renderChart), "secretValues"),
		rule(&tables.ManifestsKind, lowerManifests),
		rule(&tables.CRDsKind, lowerCRDs),
		rule(&tables.PassthroughKind, lowerPassthrough),

		reserve(rule(&tables.IngressKind, lowerIngress, "ingress", "networkpolicy"), "networkPolicy", "allowedHostnameWildcard", "platformAnnotations"),
		reserve(rule(&tables.HTTPRouteKind, lowerHTTPRoute, "httproute", "networkpolicy"), "networkPolicy", "allowedHostnameWildcard"),
		exposeDefinition(),
		rule(&tables.CertificateKind, lowerCertificate, "certificate"),
		rule(&tables.ExternalSecretKind, lowerExternalSecret, "externalsecret"),
		rule(&tables.ConfigMapKind, lowerConfigMap, "configmap"),
		secret(rule(&tables.SecretKind, lowerSecret, "secret"), "stringData", "data"),
		rule(&tables.PVCKind, lowerPVC, claim),
		rule(&tables.VolSyncKind, lowerVolSync, "replicationsource"),
		rule(&tables.ScalerKind, lowerScaler, "horizontalpodautoscaler", "poddisruptionbudget"),
		rule(&tables.RBACKind, lowerRBAC, "role", "rolebinding", "clusterrole", "clusterrolebinding"),
		rule(&tables.NetworkPolicyKind, lowerNetworkPolicy, "networkpolicy"),
		rule(&tables.CiliumNetworkPolicyKind, lowerCiliumNetworkPolicy, "cilium-networkpolicy"),
		rule(&tables.SecurityContextKind, applySecurityContext),
		rule(&tables.PruneProtectionKind, func(c *app.Context, _ *api.PruneProtection) { c.Intent().PruneProtection = true }),
		rule(&tables.ForceReplaceKind, func(c *app.Context, _ *api.ForceReplace) { c.Intent().ForceReplace = true }),

		rule(&tables.PlacementKind, func(c *app.Context, p *api.Placement) { c.Place("component", p.Component, p.Tier) }),
		rule(&tables.DependencyKind, applyDependency),
	}
	for _, descriptor := range reach.Pinned().Kinds() {
		k := descriptor.Describe()
		if status, _ := inventory.Pinned().Of(k); status == inventory.Component && k.Projection.Name != "" {
			all = append(all, app.KindComponent(k))
		}
	}
	return all
}

// rule defines the type of a generated table, and names the components that it lowers into.
func rule[P any](table *kinds.Kind, lower func(*app.Context, *P), into ...string) app.Definition {
	d := app.Definition{Position: app.Position(table.Group), Type: table.Kind, Contract: app.Contract{Version: table.Version}, Schema: table}
	for _, component := range into {
		d.LowersInto = append(d.LowersInto, app.Target{Position: app.Component, Type: component})
	}
	return app.Define(d, lower)
}

func reserve(d app.Definition, properties ...string) app.Definition {
	d.Reserved = properties
	return d
}

func secret(d app.Definition, properties ...string) app.Definition {
	d.Secret = properties
	return d
}

func applyDependency(c *app.Context, p *api.Dependency) {
	for i, r := range p.Rules {
		for j, other := range r.DependsOn {
			c.Wait(fmt.Sprintf("rules[%d].component", i), r.Component, fmt.Sprintf("rules[%d].dependsOn[%d]", i, j), other)
		}
	}
}
