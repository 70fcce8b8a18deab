package inventory

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

// Role is what a field means to an environment policy.
type Role string

// The roles of a [Reach].
const (
	Pod           Role = "pod"
	Container     Role = "container"
	Image         Role = "image"
	Repository    Role = "image repository"
	Resources     Role = "resources"
	Claim         Role = "claim"
	Size          Role = "size"
	Replicas      Role = "replicas"
	HostNamespace Role = "host namespace"
	HostPath      Role = "host path"
	Privilege     Role = "privilege"
	Capabilities  Role = "capabilities"
	Labels        Role = "labels"
	Annotations   Role = "annotations"
	// Metadata is Kubernetes' own, with labels and annotations in it.
	Metadata   Role = "metadata"
	Credential Role = "credential"
)

// Reach is a field of a kind that a policy may need to hold.
type Reach struct {
	Role Role
	// Key names the field by the Go type that has it, and so is the same in every kind.
	Key string
	// Steps are the keys from the kind's top. [] is every item of a list, or value of a map.
	Steps []string
}

// names are how the fields of a type and a role are named, in order of trial.
var names = []struct {
	of      string
	role    Role
	pattern *regexp.Regexp
}{
	{"boolean", HostNamespace, regexp.MustCompile(`^host(Network|PID|IPC)$`)},
	{"boolean", Privilege, regexp.MustCompile(`^(privileged|hostProcess)$`)},
	{"integer", Replicas, regexp.MustCompile(`(?i)(replicas|instances|shards|parallelism)$`)},
	{"string", Image, regexp.MustCompile(`(?i)(image|imageName)$`)},
	{"string", Repository, regexp.MustCompile(`^newName$`)},
	{"int-or-string", Size, regexp.MustCompile(`(?i)(size|capacity|sizeLimit)$`)},
	{"string", Size, regexp.MustCompile(`^size$`)},
	{"map[string]int-or-string", Size, regexp.MustCompile(`^capacity$`)},
	{"map[string]string", Labels, regexp.MustCompile(`(?i)^(labels|(mover|pod|service|ingress|common|inherited)\w*labels)$`)},
	{"map[string]string", Annotations, regexp.MustCompile(`(?i)annotations$`)},
	{"string", Credential, regexp.MustCompile(`(?i)(password|passphrase|token|secret|secretKey|apiKey|accessKey|privateKey|credentials?)$`)},
}

// roleOf tells a field's role by its shape or its name.
func roleOf(parent, f kinds.Field) Role {
	inner, name := f.Innermost().Type, f.Row.Name
	has := func(fields ...string) bool {
		return !slices.ContainsFunc(fields, func(field string) bool { return inner.Field(field) == nil })
	}
	switch {
	case has("containers", "restartPolicy", "volumes"):
		return Pod
	case has("image", "command", "securityContext"):
		return Container
	case has("accessModes", "resources"):
		return Claim
	case has("limits", "requests") && (name != "resources" || parent.Type.Field("accessModes") == nil):
		return Resources
	case name == "hostPath" || name == "local" && has("path"):
		return HostPath
	case name == "capabilities" && has("add"):
		return Capabilities
	case name == "reference" && parent.Type.Field("pullPolicy") != nil:
		return Image
	case name == "image" && parent.Type.Field("exclusionList") != nil:
		return Repository
	case name == "value" && f.Type.Type == kinds.String && (parent.Type.Field("secretRef") != nil || strings.Contains(parent.Type.Name, "Fake")):
		return Credential
	case strings.HasSuffix(inner.Name, "/meta/v1.ObjectMeta") && f.Native():
		return Metadata
	}
	for _, rule := range names {
		if rule.of == f.TypeName() && rule.pattern.MatchString(name) {
			return rule.role
		}
	}
	return ""
}

var notTelling = regexp.MustCompile(`(/(pkg|apis?|v\d\w*))*\.(\w+)(@.*)?$`)

// shortName names a Go type after the last telling element of its path, as in core.Container.
func shortName(goType string) string { return path.Base(notTelling.ReplaceAllString(goType, ".$3")) }

// Reaches finds the fields of a kind that have a role, outside its status and its own metadata.
func Reaches(k *kinds.Kind) (found []Reach) {
	var open []*kinds.Schema
	var visit func(f kinds.Field, steps []string, owner string)
	visit = func(f kinds.Field, steps []string, owner string) {
		for element, ok := f.Element(); ok && len(f.Type.Fields) == 0; element, ok = f.Element() {
			f, steps = element, append(slices.Clip(steps), "[]")
		}
		if slices.Contains(open, f.Type) {
			return
		}
		use := owner
		if f.Row.Ref != "" && !strings.HasPrefix(f.Type.Name, "@") {
			owner = shortName(f.Type.Name)
		}
		open = append(open, f.Type)
		for _, field := range f.Fields() {
			name := field.Row.Name
			if len(steps) == 0 && name == "metadata" || name == "status" {
				continue
			}
			below, role := append(slices.Clip(steps), name), roleOf(f, field)
			if role == Credential && name == "value" {
				// One such type holds both identifiers and credentials.
				found = append(found, Reach{role, use + "." + name, below})
			} else if role != "" {
				found = append(found, Reach{role, owner + "." + name, below})
			}
			if role != Metadata {
				visit(field, below, owner+"."+name)
			}
		}
		open = open[:len(open)-1]
	}
	visit(k.Root(), nil, k.Kind)
	return found
}
