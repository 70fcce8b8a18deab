package builtin

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
)

func lowerPostgreSQL(c *app.Context, p *api.PostgreSQL) {
	name := c.ResolveName(RoleCluster, text(p.ClusterObjectName), c.Name, "")
	cluster := clusterSpec(c, p)
	if p.Backup != (api.ObjectStore{}) {
		backup := fields{}
		if set(backup, "retentionPolicy", p.Backup.RetentionPolicy); p.Backup != (api.ObjectStore{RetentionPolicy: p.Backup.RetentionPolicy}) {
			backup["barmanObjectStore"] = storeConfiguration(p.Backup)
		}
		cluster["backup"] = backup
	}
	store := ""
	if c.Written("objectStore") != nil {
		store = c.ResolveName(RoleObjectStore, text(p.ObjectStoreObjectName), c.Name, "")
		cluster["plugins"] = []fields{{"name": "barman-cloud.cloudnative-pg.io", "isWALArchiver": true, "parameters": fields{"barmanObjectName": store}}}
	} else {
		forbid(c, "without objectStore there is none to name", "objectStoreObjectName")
	}
	c.Emit(app.Element{Type: "cnpg-cluster", Properties: cluster, Object: app.Metadata{Name: name}})
	if store != "" {
		spec := fields{"configuration": storeConfiguration(p.ObjectStore)}
		set(spec, "retentionPolicy", p.ObjectStore.RetentionPolicy)
		c.Emit(app.Element{Type: "cnpg-objectstore", Properties: spec, Object: app.Metadata{Name: store}})
	}
	emitPooler(c, p, name)
	for _, d := range p.Databases {
		spec := fields{"cluster": nameRef{name}, "name": d.Name, "owner": d.Owner}
		set(spec, "databaseReclaimPolicy", d.DatabaseReclaimPolicy)
		set(spec, "ensure", d.Ensure)
		setList(spec, "extensions", d.Extensions)
		// PostgreSQL's names have underscores and capitals, which an object's may not.
		suffix := "-" + strings.ToLower(strings.ReplaceAll(d.Name, "_", "-"))
		c.Emit(app.Element{Name: c.ResolveName(RoleDatabase, text(d.ObjectName), c.Name, suffix), Type: "cnpg-database", Properties: spec})
	}
}

func clusterSpec(c *app.Context, p *api.PostgreSQL) fields {
	storage := fields{"size": cmp.Or(p.StorageSize, c.Policy().Defaults.Storage.Value(), new(resource.MustParse("1Gi")))}
	set(storage, "storageClass", p.StorageClass)
	spec := fields{"instances": replicas(c, p.Replicas), "imageName": cmp.Or(p.ImageName, "ghcr.io/cloudnative-pg/postgresql:"+p.Version), "storage": storage}
	if resources := withDefaults(c, p.Resources); len(resources.Limits)+len(resources.Requests)+len(resources.Claims) > 0 {
		spec["resources"] = resources
	}
	set(spec, "affinity", p.Affinity)
	set(spec, "inheritedMetadata", p.InheritedMetadata)
	setList(spec, "externalClusters", p.ExternalClusters)
	settings := fields{}
	if set(settings, "synchronous", p.Replication.Synchronous); len(p.PostgreSQL.Parameters) > 0 {
		settings["parameters"] = p.PostgreSQL.Parameters
	}
	monitoring := fields{}
	set(monitoring, "enablePodMonitor", p.Monitoring.Enabled)
	setList(monitoring, "customQueriesConfigMap", p.Monitoring.CustomQueries)
	managed := fields{}
	setList(managed, "roles", managedRoles(p.ManagedRoles))
	for key, value := range map[string]fields{"postgresql": settings, "monitoring": monitoring, "managed": managed} {
		if len(value) > 0 {
			spec[key] = value
		}
	}
	if set(spec, "bootstrap", p.Bootstrap); p.Bootstrap.Recovery != nil && p.Bootstrap.PgBaseBackup != nil {
		c.Refuse("bootstrap", "takes recovery or pg_basebackup, not both")
	}
	return spec
}

// managedRole is a role as the Cluster has it, where the Secret is a reference.
type managedRole struct {
	api.Role
	PasswordSecret *nameRef `json:"passwordSecret,omitempty"`
}

func managedRoles(roles []api.Role) []managedRole {
	managed := make([]managedRole, len(roles))
	for i, role := range roles {
		if managed[i].Role = role; role.PasswordSecret != "" {
			managed[i].PasswordSecret = &nameRef{role.PasswordSecret}
		}
	}
	return managed
}

func storeConfiguration(store api.ObjectStore) fields {
	configuration := fields{}
	set(configuration, "destinationPath", store.DestinationPath)
	if set(configuration, "endpointURL", store.EndpointURL); store.SecretName != "" {
		configuration["s3Credentials"] = fields{
			"accessKeyId":     api.KeyRef{Name: store.SecretName, Key: "ACCESS_KEY_ID"},
			"secretAccessKey": api.KeyRef{Name: store.SecretName, Key: "SECRET_ACCESS_KEY"},
		}
	}
	return configuration
}

func emitPooler(c *app.Context, p *api.PostgreSQL, cluster string) {
	if p.Pooler.Enabled == nil || !*p.Pooler.Enabled {
		forbid(c, "without pooler.enabled there is none to name", "poolerName")
		return
	}
	bouncer := fields{}
	if set(bouncer, "poolMode", p.Pooler.PoolMode); len(p.Pooler.Parameters) > 0 {
		bouncer["parameters"] = p.Pooler.Parameters
	}
	spec := fields{"cluster": nameRef{cluster}, "pgbouncer": bouncer}
	set(spec, "instances", p.Pooler.Instances)
	set(spec, "type", p.Pooler.Type)
	c.Emit(app.Element{Name: c.ResolveName(RolePooler, text(p.PoolerName), c.Name, "-pooler"), Type: "cnpg-pooler", Properties: spec})
}
