// Package api holds the Go types of an application's documents and of the
// properties of the hand-written components, traits and policies. The generator
// derives their schemas from these types and their tags.
package api

import "k8s.io/apimachinery/pkg/runtime"

// Version is the apiVersion of the documents.
const Version = "launcher.gokure.dev/v1alpha1"

// Name is an object's name. It is used as written or refused, never shortened.
// +k8s:format=k8s-long-name
type Name string

// Label is a name that must be one DNS label.
// +k8s:format=k8s-short-name
type Label string

// Raw is a value that is checked by the kind that it ends up in.
type Raw = runtime.RawExtension

// Header is what every document starts with.
type Header struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Metadata   Metadata `json:"metadata"`
}

// Metadata names a document. Its labels and annotations reach no object.
type Metadata struct {
	Name        Name              `json:"name"`
	Namespace   Label             `json:"namespace,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Application is the document that is built.
// +kindsmith:document=Application
type Application struct {
	Header `json:",inline"`
	Spec   ApplicationSpec `json:"spec"`
}

// ApplicationSpec is what an application is made of.
type ApplicationSpec struct {
	Components []Component `json:"components"`
	Policies   []Policy    `json:"policies,omitempty"`
}

// Component is one part of an application.
type Component struct {
	Name        Name              `json:"name"`
	Type        string            `json:"type"`
	Properties  *Raw              `json:"properties,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	Traits      []Trait           `json:"traits,omitempty"`
}

// Trait adds to a component, or changes it.
type Trait struct {
	Type       string `json:"type"`
	Properties *Raw   `json:"properties,omitempty"`
}

// Policy says something about several components.
type Policy struct {
	Name       Name   `json:"name"`
	Type       string `json:"type"`
	Properties *Raw   `json:"properties,omitempty"`
}

// ClusterProfile is what a platform supplies to traits.
// +kindsmith:document=ClusterProfile
type ClusterProfile struct {
	Header `json:",inline"`
	// +optional
	Spec ClusterProfileSpec `json:"spec"`
}

// ClusterProfileSpec has the capabilities by trait type, or by type.scope.
type ClusterProfileSpec struct {
	Capabilities map[string]Capability `json:"capabilities,omitempty"`
}

// Capability is merged under a trait's properties.
type Capability struct {
	Rendering map[string]Raw `json:"rendering,omitempty"`
}

// CapabilityDefinition checks and defaults the rendering of the trait type that is its name.
// +kindsmith:document=CapabilityDefinition
type CapabilityDefinition struct {
	Header `json:",inline"`
	Spec   CapabilityDefinitionSpec `json:"spec"`
}

// CapabilityDefinitionSpec describes a rendering.
type CapabilityDefinitionSpec struct {
	Description string `json:"description,omitempty"`
	// +optional
	Rendering RenderingSchema `json:"rendering"`
}

// RenderingSchema has a rendering's keys.
type RenderingSchema struct {
	Properties map[string]RenderingProperty `json:"properties,omitempty"`
}

// RenderingProperty is one key of a rendering.
type RenderingProperty struct {
	Type        ValueType `json:"type,omitempty"`
	Required    bool      `json:"required,omitempty"`
	Default     *Raw      `json:"default,omitempty"`
	Description string    `json:"description,omitempty"`
}

// ValueType is a JSON type.
// +enum
type ValueType string

// The values of [ValueType].
const (
	String  ValueType = "string"
	Integer ValueType = "integer"
	Number  ValueType = "number"
	Boolean ValueType = "boolean"
	Array   ValueType = "array"
	Object  ValueType = "object"
)

// Tier is a stage of an application's delivery.
// +enum
type Tier string

// The tiers, in their order.
const (
	Infra    Tier = "infra"
	Services Tier = "services"
	Apps     Tier = "apps"
)

// Placement puts a component in a tier.
// +kindsmith:policy=placement
type Placement struct {
	Component string `json:"component"`
	Tier      Tier   `json:"tier"`
}

// Dependency has components wait for others.
// +kindsmith:policy=dependency
type Dependency struct {
	Rules []DependencyRule `json:"rules"`
}

// DependencyRule is what one component waits for.
type DependencyRule struct {
	Component string   `json:"component"`
	DependsOn []string `json:"dependsOn"`
}
