// Package kinds is the runtime under the generated packages. It checks a
// document against a kind's table as the API server would, decodes it into
// the upstream Go type without losing anything, and projects component
// properties onto objects.
//
// Most programs reach it through a generated package, and use it directly for
// [Findings] and [Catalog]. Everything here is safe for concurrent use.
package kinds

// The table formats that this runtime reads. Generated code names its own
// format beside these, so that a mismatch fails to compile.
const (
	OldestTableFormat = 1
	NewestTableFormat = 1
)
