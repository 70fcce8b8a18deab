package native

import (
	"errors"
	"go/types"

	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/gen/internal/model"
	"github.com/kindsmith/kindsmith/kinds"
)

// Properties returns a table for each type with a tag such as +kindsmith:trait=scaler.
// They are read as built-in kinds are, so the Kubernetes types in them keep their facts.
func Properties(program *load.Program, packages []*load.Package) (*model.Source, error) {
	b := newBuilder(program)
	source := &model.Source{Properties: true}
	for _, pkg := range packages {
		for _, name := range pkg.Types.Scope().Names() {
			declared, isType := pkg.Types.Scope().Lookup(name).(*types.TypeName)
			for _, position := range []string{"document", "component", "trait", "policy"} {
				if !isType {
					break
				}
				if typeName, ok := load.Tag(program.Comments(declared), "kindsmith:"+position); ok {
					k := &kinds.Kind{Group: position, Version: "v1alpha1", Kind: typeName, Preferred: true, Origin: kinds.FromTags, Schema: b.schema(declared.Type(), name)}
					source.Kinds = append(source.Kinds, model.NewKind(k, declared, pkg.Module.Path))
				}
			}
		}
	}
	for _, definition := range b.types {
		source.Types = append(source.Types, *definition)
	}
	return source, errors.Join(b.errs...)
}
