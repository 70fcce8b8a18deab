package kinds

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// Marshal writes objects as a YAML stream with sorted keys, without the empty
// status and the nulls that Go types add. A null that means something, as in
// a HelmRelease's values, stays.
func (c *Catalog) Marshal(objects ...runtime.Object) ([]byte, error) {
	var out bytes.Buffer
	for i, object := range objects {
		root, err := c.clean(object)
		if err == nil {
			if i > 0 {
				out.WriteString("---\n")
			}
			err = root.WriteYAML(&out)
		}
		if err != nil {
			return nil, fmt.Errorf("object %d: %w", i, err)
		}
	}
	return out.Bytes(), nil
}

func (c *Catalog) clean(object runtime.Object) (*document.Node, error) {
	root, err := document.FromValue(object)
	if err != nil {
		return nil, err
	}
	if root.Kind != document.Object {
		return nil, fmt.Errorf("a %T that marshals to %s is no object", object, root.Kind)
	}
	k := c.byType[reflect.Indirect(reflect.ValueOf(object)).Type()]
	if named := c.Find(root.GetString("apiVersion"), root.GetString("kind")); named != nil {
		k = named.Describe()
	}
	s := anything.shape
	if k != nil {
		s = k.shape()
		root.Children = append(k.typeMeta(), root.Without("apiVersion", "kind").Children...)
	} else if root.GetString("apiVersion") == "" || root.GetString("kind") == "" {
		return nil, fmt.Errorf("the catalog lacks %T, and the object has no apiVersion or no kind", object)
	}
	if metadata := root.Get("metadata"); metadata != nil {
		*metadata = *withoutNoise(metadata, objectMetaSlot().shape)
	}
	if status := root.Get("status"); status != nil && isBlank(status) && (s.link().byName["status"] == nil || k.DropsStatus) {
		root = root.Without("status")
	}
	return new(withoutNoise(&root, s).Sorted()), nil
}

// Tidy returns an object that was marshalled from Go types without what those write for an unset field.
func (k *Kind) Tidy(root *document.Node) document.Node { return *withoutNoise(root, k.shape()) }

// withoutNoise drops what Go writes for an unset field and the API server
// would not miss: a null, a blank status, empty metadata and a built-in kind's empty struct.
func withoutNoise(v *document.Node, s *shape) *document.Node {
	out := rebuilt{from: v}
	for i := range v.Children {
		child, at := &v.Children[i], s.link().items
		if v.Kind == document.Object {
			at, _ = s.member(child.Key)
		}
		if at != nil {
			child = withoutNoise(child, at.shape)
			optional := at.isStruct() && !at.Required && at.fallback == nil && at.shape.Type == Object
			if at.Name != "" && child.Kind == document.Null && (!at.Nullable || at.fallback == nil && !at.Required) ||
				optional && (at.Name == "status" && isBlank(child) || (at.Name == "metadata" || at.shape.native && !strings.HasSuffix(at.Name, "elector")) && child.IsZero()) {
				child = nil
			}
		}
		out.put(i, child)
	}
	return out.result()
}

// isBlank reports whether a value holds nothing but zeros.
func isBlank(v *document.Node) bool {
	return v.IsZero() || v.Kind == document.Object && !slices.ContainsFunc(v.Children, func(c document.Node) bool { return !isBlank(&c) })
}
