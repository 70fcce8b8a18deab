// Package synth designs Go types for kinds that have only a CRD.
package synth

import (
	"fmt"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/gen/internal/model"
	"github.com/kindsmith/kindsmith/kinds"
)

// Types are the packages designed for some kinds.
type Types struct {
	Packages []*model.GoPackage
	ofKind   map[*kinds.Kind]*types.TypeName
}

// Design returns a package for each version of each group, in a folder below
// the source's. The output folder has the given import path.
func Design(tables []*kinds.Kind, source, importPath string) (*Types, error) {
	byVersion := map[string][]*kinds.Kind{}
	for _, k := range tables {
		// These become a path and identifiers, so hold them to what the API server allows.
		if problems := slices.Concat(validation.IsDNS1123Subdomain(k.Group), validation.IsDNS1035Label(k.Version), validation.IsDNS1035Label(strings.ToLower(k.Kind))); len(problems) > 0 {
			return nil, fmt.Errorf("%q is no name that a CRD may have: %s", k.String(), problems[0])
		}
		if !strings.Contains(k.Group, ".") {
			return nil, fmt.Errorf("the group of %s needs a dot, as every CRD's does", k)
		}
		byVersion[k.APIVersion()] = append(byVersion[k.APIVersion()], k)
	}
	out := &Types{ofKind: map[*kinds.Kind]*types.TypeName{}}
	for _, apiVersion := range slices.Sorted(maps.Keys(byVersion)) {
		group := slices.SortedStableFunc(slices.Values(byVersion[apiVersion]), func(a, b *kinds.Kind) int { return strings.Compare(a.Kind, b.Kind) })
		d := designer{shapes: map[string]*model.GoType{}, uses: map[*model.GoType][]use{}}
		for _, k := range group {
			d.kind(k)
		}
		pkg := &model.GoPackage{Folder: path.Join(source, group[0].Group, packageName(group[0].Version)), APIVersion: apiVersion, Types: d.named()}
		declared := declare(pkg, path.Join(importPath, pkg.Folder))
		for i, k := range group {
			out.ofKind[k] = declared.Scope().Lookup(pkg.Types[i].Name).(*types.TypeName)
		}
		out.Packages = append(out.Packages, pkg)
	}
	return out, nil
}

// Of returns the type designed for a kind. It is in no upstream module.
func (t *Types) Of(k *kinds.Kind) (_ *types.TypeName, module string) { return t.ofKind[k], "" }

var usualVersion = regexp.MustCompile(`^v\d[a-z0-9]*$`)

func packageName(version string) string {
	if usualVersion.MatchString(version) {
		return version
	}
	return "v" + strings.ReplaceAll(version, "-", "_")
}
