// Package v1 is an API with one field for each thing that the generator derives.
// +groupName=widgets.example.com
package v1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   WidgetSpec   `json:"spec"`
	Status WidgetStatus `json:"status,omitempty"`
}

func (w *Widget) DeepCopyObject() runtime.Object { return new(*w) }

// +kubebuilder:validation:XValidation:rule="!has(self.size) || self.size <= self.port",message="size must not pass port"
type WidgetSpec struct {
	Common `json:",inline"`

	// +kubebuilder:validation:XValidation:rule="self == oldSelf"
	Colour string `json:"colour"`
	// +kubebuilder:default=179
	Port uint16 `json:"port,omitempty"`
	// +kubebuilder:validation:Required
	Tags []string `json:"tags,omitempty"`
	// +optional
	// +kubebuilder:default=v2
	Version  string            `json:"version"`
	Listener *Listener         `json:"listener,omitempty"`
	Every    *metav1.Duration  `json:"every,omitempty"`
	Fragile  *Fragile          `json:"fragile,omitempty"`
	Labels   map[string]string `json:"labels,omitempty"`
	// +kubebuilder:validation:Pattern="^`a\"b`\\d*/$"
	Awkward string `json:"awkward,omitempty"`
}

type Common struct {
	Size *int32 `json:"size,omitempty"`
}

type Listener struct {
	// +optional
	// +kubebuilder:validation:Minimum=1
	Priority int32 `json:"priority"`
}

// Fragile reads itself without strictness, and panics on one value.
type Fragile struct {
	Mode string `json:"mode,omitempty"`
}

func (f *Fragile) UnmarshalJSON(data []byte) error {
	type plain Fragile
	if err := json.Unmarshal(data, (*plain)(f)); err != nil || f.Mode != "explode" {
		return err
	}
	panic("boom")
}

type WidgetStatus struct {
	Phase string `json:"phase"`
}
