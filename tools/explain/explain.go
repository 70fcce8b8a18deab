package explain

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

// Explanation is all that a kind's table says of one field.
type Explanation struct {
	APIVersion string      `json:"apiVersion"`
	Kind       string      `json:"kind"`
	Scope      kinds.Scope `json:"scope"`
	// Schema is the module and version that the table came from.
	Schema string `json:"schema,omitempty"`
	// Path is empty for the kind itself.
	Path string `json:"path"`
	Field
	// Fields are those of the value, or of its items.
	Fields []Field `json:"fields,omitempty"`
}

// Field is what one field must be.
type Field struct {
	Name     string          `json:"name,omitempty"`
	Type     string          `json:"type"`
	Required bool            `json:"required"`
	Default  json.RawMessage `json:"default,omitempty"`
	Demands
	// Each is what a list demands of its items, or a map of its values.
	Each  *Demands `json:"each,omitempty"`
	Spots []Spot   `json:"spots,omitempty"`
	// Notes are what else sets the field apart, such as experimental.
	Notes []string `json:"notes,omitempty"`
}

// Demands are the checks on a value beyond its type.
type Demands struct {
	Format string `json:"format,omitempty"`
	kinds.Limits
	Rules []kinds.Rule `json:"rules,omitempty"`
}

// Spot is a way in which the Go type would change the field.
type Spot struct {
	Class  kinds.SpotClass `json:"class"`
	Detail string          `json:"detail"`
}

// Query explains KIND[.path], whose kind is found as by [Find].
func Query(catalog *kinds.Catalog, query, apiVersion string) (*Explanation, error) {
	name, path, _ := strings.Cut(query, ".")
	k, err := Find(catalog, name, apiVersion)
	if err != nil {
		return nil, err
	}
	return Path(k, path)
}

// Path explains the field at a path of a kind.
func Path(k *kinds.Kind, path string) (*Explanation, error) {
	f, err := k.Lookup(path)
	if err != nil {
		return nil, err
	}
	spots := map[string][]Spot{}
	for _, spot := range k.Spots() {
		at := strings.TrimSuffix(strings.TrimSuffix(spot.Path, "[]"), "[*]")
		spots[at] = append(spots[at], Spot{spot.Class, spot.Detail})
	}
	e := &Explanation{
		APIVersion: k.APIVersion(), Kind: k.Kind, Scope: k.Scope, Schema: k.Pin().String(),
		Path: f.Path, Field: describe(k, f, spots),
	}
	for _, field := range f.Innermost().Fields() {
		e.Fields = append(e.Fields, describe(k, field, spots))
	}
	return e, nil
}

func describe(k *kinds.Kind, f kinds.Field, spots map[string][]Spot) Field {
	out := Field{Name: f.Row.Name, Type: f.TypeName(), Required: f.MustBeAuthored(), Default: json.RawMessage(f.Row.Default), Demands: demands(f), Spots: spots[f.Path]}
	if element := f.Innermost(); element.Path != f.Path {
		if each := demands(element); each.Format != "" || element.Type.Limits != nil || len(each.Rules) > 0 {
			out.Each = &each
		}
	}
	isRoot, isStatus := f.Path == "", f.Path == "status" && k.DropsStatus
	for note, applies := range map[string]bool{
		"nullable":             f.Row.Nullable,
		"experimental":         f.Row.Experimental || isRoot && k.Experimental,
		"deprecated":           isRoot && k.Lifecycle.Deprecated,
		"keeps unknown fields": f.Type.Preserve,
		"a whole object":       f.Type.Embedded,
		"dropped on a create":  isStatus,
		"read and not checked": f.Row.Unchecked && f.Row.Name != "metadata" && !isStatus,
		"items differ":         f.Type.ListType == "set",
		"items differ in " + strings.Join(f.Type.ListKeys, " and "): f.Type.ListType == "map",
	} {
		if applies {
			out.Notes = append(out.Notes, note)
		}
	}
	slices.Sort(out.Notes)
	return out
}

func demands(f kinds.Field) Demands {
	return Demands{Format: f.Type.Format, Limits: *cmp.Or(f.Type.Limits, &kinds.Limits{}), Rules: f.Type.Rules}
}
