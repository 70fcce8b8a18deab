// Package builtin holds the rules of Kubernetes' own kinds that compare
// fields, and that no importable module has. A fact about one field is not
// here: it is a row in the generator's tables.
//
// A rule is a function on the Go type that it concerns, and runs wherever a
// document holds that type. It sees the value as authored, so it applies the
// server's defaults itself where it depends on them, and it must bear any
// value that the tables refuse.
package builtin

import (
	"fmt"
	gopath "path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// Validate returns what the API server's code refuses of a built-in object,
// and the paths that it does not look at in this one. The stored document
// says which of the object's values were authored and are checked.
func Validate(object runtime.Object, stored *document.Node) (_ field.ErrorList, unchecked []string) {
	r := &report{node: stored, path: make([]step, 0, 12)}
	objectMetadata(r, object.(metav1.Object))
	r.visit(reflect.ValueOf(asStable(object, stored)), stored)
	return r.errs, r.unchecked
}

// rule is a function on one Go type.
type rule struct {
	on  reflect.Type
	run func(*report, any)
}

func on[T any](run func(*report, *T)) rule {
	return rule{reflect.TypeFor[T](), func(r *report, value any) { run(r, value.(*T)) }}
}

var rules = sync.OnceValue(func() map[reflect.Type]rule {
	byType := map[reflect.Type]rule{}
	for _, r := range slices.Concat(
		podRules(), containerRules(), securityRules(), schedulingRules(), volumeRules(), storageRules(), workloadRules(), batchRules(),
		scalingRules(), serviceRules(), networkRules(), configRules(), quotaRules(), clusterRules(), rbacRules(), admissionRules(),
		policyRules(), extensionRules(), flowRules(), certificateRules(), deviceRules(),
	) {
		byType[r.on] = r
	}
	return byType
})

// plan is how to visit a struct.
type plan struct {
	// rules are the struct's own and those of the structs that it embeds, each with the way to its value.
	rules []placedRule
	// fields are those that may hold a struct, by JSON key.
	fields map[string][]int
}

type placedRule struct {
	index []int
	run   func(*report, any)
}

var plans sync.Map

func planFor(t reflect.Type) *plan {
	if known, ok := plans.Load(t); ok {
		return known.(*plan)
	}
	p := &plan{fields: map[string][]int{}}
	p.add(t, nil)
	plans.Store(t, p)
	return p
}

func (p *plan) add(t reflect.Type, index []int) {
	if r, ok := rules()[t]; ok {
		p.rules = append(p.rules, placedRule{index, r.run})
	}
	for f := range t.Fields() {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch inner := slices.Concat(index, f.Index); {
		case f.Anonymous && key == "" && f.Type.Kind() == reflect.Struct:
			p.add(f.Type, inner)
		case key != "" && key != "status" && key != "metadata" && f.Type.Kind() != reflect.Map:
			p.fields[key] = inner
		}
	}
}

// visit runs the rules on a value and on all that was authored inside it.
func (r *report) visit(v reflect.Value, node *document.Node) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Slice:
		if v.Type().Elem().Kind() != reflect.Struct {
			return
		}
		for i := range min(v.Len(), len(node.Children)) {
			r.visitChild(step{index: i}, v.Index(i), &node.Children[i])
		}
	case reflect.Struct:
		p := planFor(v.Type())
		for _, rule := range p.rules {
			r.node = node
			rule.run(r, v.FieldByIndex(rule.index).Addr().Interface())
		}
		for i := range node.Children {
			child := &node.Children[i]
			if index := p.fields[child.Key]; index != nil && (child.Kind == document.Object || child.Kind == document.List) {
				r.visitChild(step{key: child.Key}, v.FieldByIndex(index), child)
			}
		}
	}
}

func (r *report) visitChild(s step, v reflect.Value, node *document.Node) {
	r.path = append(r.path, s)
	r.visit(v, node)
	r.path = r.path[:len(r.path)-1]
}

// report takes a rule's findings. The paths that it is given start at the value in hand.
type report struct {
	errs      field.ErrorList
	unchecked []string
	path      []step
	// node is the value in hand, as the server would store it.
	node *document.Node
}

type step struct {
	key   string
	index int
}

// whole returns a path from the top of the document.
func (r *report) whole(path string) string {
	var at strings.Builder
	for _, s := range r.path {
		if s.key != "" {
			at.WriteString("." + s.key)
		} else {
			at.WriteString("[" + strconv.Itoa(s.index) + "]")
		}
	}
	return strings.Trim(at.String()+"."+path, ".")
}

// add takes the errors of one of Kubernetes' own validators.
func (r *report) add(errs ...*field.Error) {
	for _, err := range errs {
		err.Field = r.whole(strings.TrimPrefix(err.Field, "<nil>"))
		r.errs = append(r.errs, err)
	}
}

// MaySkip reports whether, in some objects, the API server reads a field of a
// Go type and checks nothing in it, though the tables have facts about it.
func MaySkip(goType, key string) bool {
	return slices.Contains(skippable, gopath.Base(gopath.Dir(goType))+gopath.Ext(goType)+"."+key)
}

// skippable has each field outside metadata that a rule passes to skip.
var skippable = []string{
	"core.PodSpec.hostname", "core.PodSpec.subdomain", "core.PodSpec.volumes", "core.ServicePort.nodePort",
	"core.PersistentVolumeClaimSpec.dataSource", "core.PersistentVolumeClaimSpec.dataSourceRef", "apps.DaemonSetUpdateStrategy.rollingUpdate",
}

// skip says that the server reads a value and then drops or replaces it, so that no fact or rule holds for it.
func (r *report) skip(path string) { r.unchecked = append(r.unchecked, r.whole(path)) }

func (r *report) fail(class field.ErrorType, path, format string, args ...any) {
	r.add(&field.Error{Type: class, Field: path, Detail: fmt.Sprintf(format, args...)})
}

func (r *report) invalid(path, format string, args ...any) {
	r.fail(field.ErrorTypeInvalid, path, format, args...)
}

func (r *report) required(path, format string, args ...any) {
	r.fail(field.ErrorTypeRequired, path, format, args...)
}

func (r *report) forbidden(path, format string, args ...any) {
	r.fail(field.ErrorTypeForbidden, path, format, args...)
}
