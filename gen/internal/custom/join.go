package custom

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"math"
	"path"
	"slices"

	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/gen/internal/model"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/crd"
)

// GoTypeOf finds a kind's Go type and the module that holds it, or returns nil.
type GoTypeOf func(*kinds.Kind) (_ *types.TypeName, module string)

// DeclaredIn finds a kind's type in the package that declares its group and version.
func DeclaredIn(packages []*load.Package) GoTypeOf {
	return func(k *kinds.Kind) (*types.TypeName, string) {
		for _, pkg := range packages {
			if Declares(pkg, k) {
				return pkg.Types.Scope().Lookup(k.Kind).(*types.TypeName), pkg.Module.Path
			}
		}
		return nil, ""
	}
}

// Join returns the source of those tables that have a Go type, each joined with it.
func Join(tables []*kinds.Kind, goTypeOf GoTypeOf) (*model.Source, error) {
	source := &model.Source{}
	goTypes := map[*kinds.Kind]types.Type{}
	versions := map[string][]*kinds.Kind{}
	for _, table := range tables {
		goType, module := goTypeOf(table)
		name := table.GroupVersionKind().GroupKind().String()
		if goType == nil {
			continue
		}
		if slices.ContainsFunc(versions[name], func(k *kinds.Kind) bool { return k.Version == table.Version }) {
			return nil, fmt.Errorf("two CRDs define %s; name only one of them", table)
		}
		versions[name] = append(versions[name], table)
		goTypes[table] = goType.Type()
		source.Kinds = append(source.Kinds, model.NewKind(table, goType, module))
	}
	for _, ofKind := range versions {
		crd.Rank(ofKind)
	}
	// A type's plain name goes to its first use, so let that be a preferred version.
	slices.SortFunc(source.Kinds, func(a, b *model.Kind) int {
		rank := map[bool]int{true: 0, false: 1}
		return cmp.Or(cmp.Compare(rank[a.Preferred], rank[b.Preferred]), cmp.Compare(a.String(), b.String()))
	})
	j := joiner{names: map[string]string{}, taken: map[string]bool{}}
	for _, k := range source.Kinds {
		k.Schema.Fields = slices.DeleteFunc(k.Schema.Fields, func(f kinds.Schema) bool {
			return f.Name == "apiVersion" || f.Name == "kind" || f.Name == "metadata" && len(f.Fields) == 0
		})
		j.kind = k.Kind.Kind + "." + k.Version
		j.join(&k.Schema, goTypes[k.Kind], "")
	}
	source.Types = j.types
	return source, errors.Join(j.errs...)
}

// Declares reports whether a package has the type of one version of a kind.
func Declares(pkg *load.Package, k *kinds.Kind) bool {
	if load.KindType(pkg, k.Kind) == nil {
		return false
	}
	comments := load.PackageComments(pkg)
	group, hasGroup := load.Tag(comments, "groupName")
	version, _ := load.Tag(comments, "versionName")
	return (!hasGroup || group == k.Group) && slices.Contains([]string{version, pkg.Name, path.Base(pkg.PkgPath)}, k.Version)
}

// joiner adds each Go type's shape to a schema, and names the objects so that
// a repeated one is stated once.
type joiner struct {
	kind  string
	types []kinds.Schema
	// names maps a Go type with a schema to the name given to the pair.
	names map[string]string
	taken map[string]bool
	errs  []error
}

// join rewrites a row. The Go type is nil where the value is past its reach.
func (j *joiner) join(row *kinds.Schema, t types.Type, at string) {
	if row == nil {
		return
	}
	if t != nil {
		t = j.fit(row, load.Deref(t), at)
	}
	var elem types.Type
	if t != nil {
		elem = load.Elem(t)
	}
	j.join(row.Items, elem, at+"[]")
	j.join(row.Values, elem, at+"[*]")
	if t != nil && elem == nil && row.Type == kinds.Object {
		j.joinFields(row, t, at)
	} else {
		for i := range row.Fields {
			j.join(&row.Fields[i], elem, at+"."+row.Fields[i].Name)
		}
	}
	if len(row.Fields) > 0 {
		j.share(row, t, at)
	}
}

// fit marks how a Go type departs from a row. It returns the type if the walk
// can go on into it.
func (j *joiner) fit(row *kinds.Schema, t types.Type, at string) types.Type {
	if known, ok := load.KnownType(t); ok {
		if known.ReadsLess {
			row.Go = kinds.SelfCoded
		}
		return nil
	}
	jsonType, readable := load.JSONType(t)
	if load.ReadsItself(t) || load.WritesItself(t) || readable && jsonType != row.Type && jsonType != "" {
		if row.Go != kinds.DropsZero || row.Default == "" && !row.Required {
			row.Go = kinds.SelfCoded
		}
	} else if !readable {
		j.errs = append(j.errs, fmt.Errorf("%s%s has the unsupported type %s, which JSON cannot be read into; change it, or tag the field `json:\"-\"`", j.kind, at, t))
	}
	if jsonType != row.Type || jsonType == "" {
		return nil
	}
	if basic, ok := t.Underlying().(*types.Basic); ok && isNarrow(basic, row) {
		row.Narrow = basic.Name()
	}
	return t
}

func (j *joiner) joinFields(row *kinds.Schema, t types.Type, at string) {
	// What a type's own code does with its fields cannot be read from their tags.
	plain := !load.WritesItself(t)
	fields := load.Fields(t)
	isIdentity := func(key string) bool {
		return (at == "" || row.Embedded) && slices.Contains([]string{"apiVersion", "kind", "metadata"}, key)
	}
	for i := range row.Fields {
		member := &row.Fields[i]
		var memberType types.Type
		switch found := slices.IndexFunc(fields, func(f load.Field) bool { return f.Key == member.Name }); {
		case isIdentity(member.Name):
		case found >= 0:
			memberType, member.GoField = fields[found].Type(), fields[found].Declaration()
			if plain || member.Default != "" {
				member.Writes = fields[found].Writes()
			}
			if fields[found].DropsZero() {
				member.Go = kinds.DropsZero
			}
		case plain:
			member.Go = kinds.NoGoField
		}
		j.join(member, memberType, at+"."+member.Name)
	}
	for _, field := range fields {
		if plain && field.Writes() != "" && row.Field(field.Key) == nil && !row.Preserve && row.Values == nil && !isIdentity(field.Key) {
			row.Fields = append(row.Fields, kinds.Schema{Name: field.Key, Go: kinds.GoOnly, Writes: field.Writes()})
		}
	}
}

// isNarrow reports whether a schema allows numbers that a Go type cannot hold.
func isNarrow(t *types.Basic, row *kinds.Schema) bool {
	if t.Info()&types.IsInteger == 0 {
		return t.Kind() == types.Float32
	}
	bounds := func(bits int64, unsigned bool) (least, most float64) {
		if unsigned {
			return 0, math.Exp2(float64(bits)) - 1
		}
		return -math.Exp2(float64(bits - 1)), math.Exp2(float64(bits-1)) - 1
	}
	least, most := bounds(64, false)
	if row.Format == "int32" {
		least, most = bounds(32, false)
	}
	if limits := row.Limits; limits != nil {
		if len(limits.Enum) > 0 {
			return false
		}
		if minimum, err := limits.Minimum.Float64(); err == nil {
			least = minimum
		}
		if maximum, err := limits.Maximum.Float64(); err == nil {
			most = maximum
		}
	}
	goLeast, goMost := bounds(8*types.SizesFor("gc", "amd64").Sizeof(t), t.Info()&types.IsUnsigned != 0)
	return least < goLeast || most > goMost
}

// share moves an object into the named types and leaves a reference to it. A
// Go type whose schema differs from its first use is named after this use too.
func (j *joiner) share(row *kinds.Schema, t types.Type, at string) {
	use := kinds.Schema{Name: row.Name, Required: row.Required, Nullable: row.Nullable, Default: row.Default, Experimental: row.Experimental, Go: row.Go, Writes: row.Writes, GoField: row.GoField}
	definition := *row
	definition.Name, definition.Required, definition.Nullable, definition.Default = "", false, false, ""
	definition.Experimental, definition.Go, definition.Writes, definition.GoField = false, "", "", ""
	if t != nil {
		definition.Name = load.TypeName(t)
	}
	content, _ := json.Marshal(definition) // a schema is plain data
	if use.Ref = j.names[string(content)]; use.Ref == "" {
		if definition.Name == "" || j.taken[definition.Name] {
			definition.Name += "@" + j.kind + at
		}
		for j.taken[definition.Name] { // two groups of one source may share a kind's name
			definition.Name += "'"
		}
		use.Ref, j.names[string(content)], j.taken[definition.Name] = definition.Name, definition.Name, true
		j.types = append(j.types, definition)
	}
	*row = use
}
