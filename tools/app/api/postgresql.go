package api

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Provider is an operator of databases.
// +enum
type Provider string

// CloudNativePG is the only [Provider].
const CloudNativePG Provider = "cnpg"

// PostgreSQL is a CloudNativePG Cluster and what goes with it.
// +kindsmith:component=postgresql
type PostgreSQL struct {
	// +default="cnpg"
	Provider Provider `json:"provider,omitempty"`
	// +default="16"
	Version   string `json:"version,omitempty"`
	ImageName string `json:"imageName,omitempty"`
	// Replicas and StorageSize default to the environment policy's, or else to 1 and 1Gi.
	Replicas          *Count                      `json:"replicas,omitempty"`
	StorageSize       *resource.Quantity          `json:"storageSize,omitempty"`
	StorageClass      string                      `json:"storageClass,omitempty"`
	Resources         corev1.ResourceRequirements `json:"resources,omitzero"`
	Affinity          *Spread                     `json:"affinity,omitempty"`
	PostgreSQL        Settings                    `json:"postgresql,omitzero"`
	InheritedMetadata *InheritedMetadata          `json:"inheritedMetadata,omitempty"`
	Backup            ObjectStore                 `json:"backup,omitzero"`
	ObjectStore       ObjectStore                 `json:"objectStore,omitzero"`
	Bootstrap         Bootstrap                   `json:"bootstrap,omitzero"`
	ExternalClusters  []Raw                       `json:"externalClusters,omitempty"`
	Replication       Replication                 `json:"replication,omitzero"`
	Monitoring        Monitoring                  `json:"monitoring,omitzero"`
	Pooler            Pooler                      `json:"pooler,omitzero"`
	ManagedRoles      []Role                      `json:"managedRoles,omitempty"`
	Databases         []Database                  `json:"databases,omitempty"`

	ClusterObjectName     *Name `json:"clusterObjectName,omitempty"`
	ObjectStoreObjectName *Name `json:"objectStoreObjectName,omitempty"`
	PoolerName            *Name `json:"poolerName,omitempty"`
}

// Settings are PostgreSQL's own.
type Settings struct {
	Parameters map[string]string `json:"parameters,omitempty"`
}

// InheritedMetadata goes on all that the operator makes for the Cluster.
type InheritedMetadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// ObjectStore is where backups go. Its Secret has ACCESS_KEY_ID and SECRET_ACCESS_KEY.
type ObjectStore struct {
	DestinationPath string  `json:"destinationPath,omitempty"`
	EndpointURL     string  `json:"endpointURL,omitempty"`
	SecretName      string  `json:"secretName,omitempty"`
	RetentionPolicy *string `json:"retentionPolicy,omitempty"`
}

// Bootstrap starts the Cluster from one of its external clusters.
type Bootstrap struct {
	Recovery     *BootstrapSource `json:"recovery,omitempty"`
	PgBaseBackup *BootstrapSource `json:"pg_basebackup,omitempty"`
}

// BootstrapSource names an external cluster.
type BootstrapSource struct {
	Source string `json:"source"`
}

// Replication is between the Cluster's instances.
type Replication struct {
	Synchronous *Synchronous `json:"synchronous,omitempty"`
}

// Synchronous has a commit wait for standbys.
type Synchronous struct {
	Method string `json:"method"`
	// +default=1
	Number         *int32 `json:"number,omitempty"`
	DataDurability string `json:"dataDurability,omitempty"`
}

// Monitoring turns on a PodMonitor.
type Monitoring struct {
	Enabled       *bool    `json:"enabled,omitempty"`
	CustomQueries []KeyRef `json:"customQueries,omitempty"`
}

// KeyRef is a key of a ConfigMap or a Secret.
type KeyRef struct {
	Name string `json:"name"`
	Key  string `json:"key"`
}

// Pooler is PgBouncer in front of the Cluster.
type Pooler struct {
	Enabled    *bool             `json:"enabled,omitempty"`
	Instances  *int32            `json:"instances,omitempty"`
	Type       string            `json:"type,omitempty"`
	PoolMode   string            `json:"poolMode,omitempty"`
	Parameters map[string]string `json:"parameters,omitempty"`
}

// Role is one that the operator manages.
type Role struct {
	Name           string   `json:"name"`
	Login          *bool    `json:"login,omitempty"`
	PasswordSecret string   `json:"passwordSecret,omitempty"`
	Comment        string   `json:"comment,omitempty"`
	InRoles        []string `json:"inRoles,omitempty"`
	Ensure         string   `json:"ensure,omitempty"`
	Superuser      *bool    `json:"superuser,omitempty"`
	CreateDB       *bool    `json:"createdb,omitempty"`
	CreateRole     *bool    `json:"createrole,omitempty"`
	Replication    *bool    `json:"replication,omitempty"`
}

// Database is one in the Cluster.
type Database struct {
	Name                  string      `json:"name"`
	Owner                 string      `json:"owner"`
	DatabaseReclaimPolicy string      `json:"databaseReclaimPolicy,omitempty"`
	Ensure                string      `json:"ensure,omitempty"`
	Extensions            []Extension `json:"extensions,omitempty"`
	ObjectName            *Name       `json:"objectName,omitempty"`
}

// Extension is one in a database.
type Extension struct {
	Name   string `json:"name"`
	Ensure string `json:"ensure,omitempty"`
}
