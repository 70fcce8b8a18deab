package app

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// The codes that only a build has. The rest are in packages kinds, validate and policy.
const (
	CodeUnknownType      kinds.Code = "unknown-type"
	CodeReservedProperty kinds.Code = "reserved-property"
	CodeCapability       kinds.Code = "capability"
	CodeLowering         kinds.Code = "lowering"
	CodeNameCollision    kinds.Code = "name-collision"
	CodeOrder            kinds.Code = "order"
	CodeComponentLabel   kinds.Code = "component-label"
	CodeReservedKey      kinds.Code = "reserved-key"
	CodeScope            kinds.Code = "scope"
)

// Problem is a finding at the authored line that caused it.
// Its path is in Object if that is set, and else in the element's properties.
type Problem struct {
	kinds.Finding
	Application string `json:"application,omitempty"`
	Component   string `json:"component,omitempty"`
	Trait       string `json:"trait,omitempty"`
	Policy      string `json:"policy,omitempty"`
	// Object is the kind and name of an emitted object.
	Object string `json:"object,omitempty"`
}

// Error returns the problem on one line.
func (p Problem) Error() string {
	element := Origin{Component: p.Component, Trait: p.Trait, Policy: p.Policy}.element()
	parts := slices.DeleteFunc([]string{p.Place(), string(p.Severity), element, p.Object, p.Path, p.Message}, func(s string) bool { return s == "" })
	return kinds.Printable(strings.Join(parts, ": ") + " [" + string(p.Code) + "]")
}

// Problems are all that a build found. As an error, errors.As reaches both the Problems and the first [Problem].
type Problems []Problem

// Error returns the problems, one a line.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns each problem as an error.
func (ps Problems) Unwrap() (errs []error) {
	for _, p := range ps {
		errs = append(errs, p)
	}
	return errs
}

func (ps Problems) hasError() bool {
	return slices.ContainsFunc(ps, func(p Problem) bool { return p.Severity == kinds.Error })
}

func (ps Problems) sorted() Problems {
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return slices.Compact(ps)
}

// log gathers the problems of one goroutine.
type log struct {
	problems Problems
	secrets  []string
}

// report records findings about a tree, which is an element's properties or an object.
func (l *log) report(o *Origin, object string, root *document.Node, findings ...kinds.Finding) {
	for _, f := range findings {
		if f.File = o.File; f.Line == 0 {
			at := o.locate(root, f.Path)
			f.Line, f.Column = int(at.Line), int(at.Column)
		}
		l.problems = append(l.problems, Problem{f, o.Application, o.Component, o.Trait, o.Policy, object})
	}
}

// refuse records an error at an element itself.
func (l *log) refuse(o *Origin, code kinds.Code, format string, args ...any) {
	l.report(o, "", nil, kinds.NewFinding(code, "", o.At, format, args...))
}

func (l *log) warn(o *Origin, code kinds.Code, format string, args ...any) {
	l.refuse(o, code, format, args...)
	l.problems[len(l.problems)-1].Severity = kinds.Warning
}

// conceal keeps every value of a tree out of the problems, as written, quoted and in base64.
func (l *log) conceal(tree *document.Node) {
	if tree == nil {
		return
	}
	for _, value := range tree.All() {
		if text := value.Text; len(text) >= shortestSecret && value.Kind != document.Bool {
			quoted := fmt.Sprintf("%q", text)
			l.secrets = append(l.secrets, text, quoted[1:len(quoted)-1], base64.StdEncoding.EncodeToString([]byte(text)))
		}
	}
}

// A shorter value is in most messages by chance, and blanking it there would give it away.
const shortestSecret = 3

func (l *log) concealed() Problems {
	if len(l.secrets) == 0 || len(l.problems) == 0 {
		return l.problems
	}
	slices.SortFunc(l.secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range l.secrets {
		pairs = append(pairs, secret, "[secret]")
	}
	blank := strings.NewReplacer(pairs...).Replace
	for i := range l.problems {
		p := &l.problems[i]
		p.Message, p.Path, p.Object = blank(p.Message), blank(p.Path), blank(p.Object)
	}
	return l.problems
}
