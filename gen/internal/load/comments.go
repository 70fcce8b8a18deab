package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"strings"
	"sync"
)

// Declaration is a type or a field with its comment lines.
type Declaration struct {
	// Name is Type or Type.Field.
	Name  string
	Pos   token.Pos
	Lines []string
}

// Comments returns the comment lines of a type or a struct's field.
func (p *Program) Comments(object types.Object) []string {
	index, _ := p.comments.LoadOrStore(object.Pkg(), sync.OnceValue(func() map[token.Pos][]string {
		index := map[token.Pos][]string{}
		for declaration := range Declarations(p.byPath[object.Pkg().Path()]) {
			index[declaration.Pos] = declaration.Lines
		}
		return index
	}))
	return index.(func() map[token.Pos][]string)()[object.Pos()]
}

// Declarations returns a package's types and their fields. By Kubernetes'
// convention, a type's tags may also stand in the blocks above its doc comment.
func Declarations(pkg *Package) iter.Seq[Declaration] {
	return func(yield func(Declaration) bool) {
		for _, file := range pkg.Syntax {
			previousEnd := file.Name.End()
			for _, decl := range file.Decls {
				if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.TYPE {
					for _, spec := range group.Specs {
						if !yieldType(spec.(*ast.TypeSpec), between(file, previousEnd, spec.Pos()), yield) {
							return
						}
						previousEnd = spec.End()
					}
				}
				previousEnd = decl.End()
			}
		}
	}
}

func yieldType(spec *ast.TypeSpec, doc []string, yield func(Declaration) bool) bool {
	if !yield(Declaration{spec.Name.Name, spec.Name.Pos(), doc}) {
		return false
	}
	fields, ok := spec.Type.(*ast.StructType)
	if !ok {
		return true
	}
	for _, field := range fields.Fields.List {
		names := field.Names
		if len(names) == 0 {
			names = []*ast.Ident{embeddedName(field.Type)}
		}
		for _, name := range names {
			if !yield(Declaration{spec.Name.Name + "." + name.Name, name.Pos(), lines(field.Doc)}) {
				return false
			}
		}
	}
	return true
}

// embeddedName returns the last identifier of a type expression, where go/types places the field.
func embeddedName(expression ast.Expr) (name *ast.Ident) {
	for node := range ast.Preorder(expression) {
		if ident, ok := node.(*ast.Ident); ok {
			name = ident
		}
	}
	return name
}

// PackageComments returns the comment lines above a package's clauses.
func PackageComments(pkg *Package) []string {
	var out []string
	for _, file := range pkg.Syntax {
		out = append(out, between(file, file.FileStart, file.Package)...)
	}
	return out
}

func between(file *ast.File, from, to token.Pos) []string {
	var out []string
	for _, group := range file.Comments {
		if group.Pos() >= from && group.End() <= to {
			out = append(out, lines(group)...)
		}
	}
	return out
}

func lines(group *ast.CommentGroup) []string {
	var out []string
	for line := range strings.Lines(group.Text()) {
		out = append(out, strings.TrimSpace(line))
	}
	return out
}

// Tag returns the value of a +name or +name=value comment line.
func Tag(lines []string, name string) (value string, found bool) {
	for _, line := range lines {
		if rest, ok := strings.CutPrefix(line, "+"+name); ok && (rest == "" || rest[0] == '=') {
			return strings.TrimPrefix(rest, "="), true
		}
	}
	return "", false
}
