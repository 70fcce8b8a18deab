package validate

// These are what an audit adds to the results and the settings that it shares with validate.

// Audited is where an object of a Flux repository comes from, and what it refers to.
type Audited struct {
	// Kustomization is the namespace and name of the one that applies the
	// object, or the path of the entry point.
	Kustomization string `json:"kustomization,omitempty"`
	// Release is the HelmRelease whose chart renders the object.
	Release string `json:"release,omitempty"`
	// Clusters are the entry points from which the object comes out the same.
	Clusters   []string    `json:"clusters,omitempty"`
	References []Reference `json:"references,omitempty"`
	// Unknown counts the values that only the cluster knows, and that were not checked.
	Unknown int `json:"unknown,omitempty"`
}

// Outcome is the answer about one reference.
type Outcome string

// The outcomes of a [Reference]. Only a missing one is an error.
const (
	Found      Outcome = "found"
	Missing    Outcome = "missing"
	Unknowable Outcome = "unknowable"
)

// Reference is a field that names another object.
type Reference struct {
	Path    string  `json:"path"`
	Target  string  `json:"target"`
	Outcome Outcome `json:"outcome"`
	// Reason says why it is unknowable.
	Reason string `json:"reason,omitempty"`
}

// Unit is the verdict on one Kustomization or entry point, with the charts that it releases.
type Unit struct {
	Name     string   `json:"name"`
	Clusters []string `json:"clusters"`
	Status   Status   `json:"status"`
	Objects  int      `json:"objects"`
	Errors   int      `json:"errors"`
	// Reason says why it was not built.
	Reason string `json:"reason,omitempty"`
}

// Gap is what could not be checked for one reason.
type Gap struct {
	// Noun is what the items are, in the singular.
	Noun   string   `json:"what"`
	Reason string   `json:"reason"`
	Items  []string `json:"items"`
}

// Cluster is what a repository does not show of one cluster.
type Cluster struct {
	// Entry is the path that Flux is bootstrapped with, from the audited folder.
	Entry string `json:"entry"`
	// Variables are substituted in every Kustomization, below its own.
	Variables map[string]string `json:"variables,omitempty"`
	// Sources maps a source's name, or namespace/name, to the folder of the repository that it holds.
	Sources map[string]string `json:"sources,omitempty"`
}
