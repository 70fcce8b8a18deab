package kinds

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// Severity says whether a [Finding] makes its document invalid.
type Severity string

// The severities of a [Finding].
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Code classes a [Finding]. Codes are stable; messages are not.
type Code string

// The codes of faults in a document's text.
const (
	CodeSyntax       = Code(document.Syntax)
	CodeDuplicateKey = Code(document.DuplicateKey)
	CodeTooLarge     = Code(document.TooLarge)
	CodeTooDeep      = Code(document.TooDeep)
)

// The codes of faults in what a document says it is.
const (
	CodeWrongKind    Code = "wrong-kind"
	CodeUnknownKind  Code = "unknown-kind"
	CodeNotAnObject  Code = "not-an-object"
	CodeListEnvelope Code = "list-envelope"
	CodeIdentityKey  Code = "identity-key"
)

// The codes of what the API server refuses.
const (
	CodeUnknownField  Code = "unknown-field"
	CodeLetterCase    Code = "letter-case"
	CodeWrongType     Code = "wrong-type"
	CodeRequired      Code = "required"
	CodeEnum          Code = "enum"
	CodePattern       Code = "pattern"
	CodeFormat        Code = "format"
	CodeBounds        Code = "bounds"
	CodeAlternatives  Code = "alternatives"
	CodeDuplicateItem Code = "duplicate-item"
	CodeRule          Code = "rule"
	CodeForbidden     Code = "forbidden"
	CodeInvalidValue  Code = "invalid-value"
	// CodeApplyRefuses is a warning: a create accepts it, server-side apply does not.
	CodeApplyRefuses Code = "apply-refuses"
)

// The codes of what the API server accepts and a Go type cannot hold.
const (
	CodeGoCannotRead Code = "go-cannot-read"
	CodeGoChanges    Code = "go-changes"
	CodeGoWrites     Code = "go-writes"
)

// Finding is one problem in a user's input.
type Finding struct {
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	// Path is the field, as in spec.ports[0].name or metadata.labels[app].
	Path string `json:"path"`
	File string `json:"file,omitempty"`
	// Line and Column count from 1, and are 0 for input that had no text.
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
}

// NewFinding returns an error at a place in a document.
func NewFinding(code Code, path string, at document.Position, format string, args ...any) Finding {
	return Finding{Severity: Error, Code: code, Path: path, Line: int(at.Line), Column: int(at.Column), Message: fmt.Sprintf(format, args...)}
}

// Place returns file:line:column, less the parts that the finding lacks.
func (f Finding) Place() string {
	if f.Line == 0 {
		return f.File
	}
	return strings.TrimPrefix(fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column), ":")
}

// Error returns the finding on one line, as file:line:column: path: message.
func (f Finding) Error() string {
	parts := slices.DeleteFunc([]string{f.Place(), f.Path, f.Message}, func(s string) bool { return s == "" })
	return Printable(strings.Join(parts, ": "))
}

// Printable escapes the characters of a user's text that a terminal would act on.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// Findings is every problem of one input. As an error, [errors.As] reaches
// both the Findings and the first [Finding].
type Findings []Finding

// Error returns the findings, one a line.
func (fs Findings) Error() string {
	lines := make([]string, len(fs))
	for i, f := range fs {
		lines[i] = f.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns each finding as an error.
func (fs Findings) Unwrap() []error {
	errs := make([]error, len(fs))
	for i, f := range fs {
		errs[i] = f
	}
	return errs
}

// HasError reports whether any finding is more than a warning.
func (fs Findings) HasError() bool {
	return slices.ContainsFunc(fs, func(f Finding) bool { return f.Severity == Error })
}

// Err returns the errors among the findings, sorted, or nil if there are none.
func (fs Findings) Err() error {
	if !fs.HasError() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(fs), func(f Finding) bool { return f.Severity != Error }).Sorted()
}

// Sorted sorts the findings in place by position and drops repeats.
func (fs Findings) Sorted() Findings {
	slices.SortFunc(fs, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Path, b.Path), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(fs)
}

// InFile names the file of every finding, in place.
func (fs Findings) InFile(name string) Findings {
	for i := range fs {
		fs[i].File = name
	}
	return fs
}

// FindingsOf returns the faults of a document's text as errors.
func FindingsOf(faults []document.Fault) Findings {
	var findings Findings
	for _, fault := range faults {
		findings = append(findings, NewFinding(Code(fault.Code), fault.Path, fault.At, "%s", fault.Message))
	}
	return findings
}
