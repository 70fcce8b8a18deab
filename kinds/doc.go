// Package kinds is the runtime under the generated packages. It checks a
// document against a kind's table as the API server would, decodes it into
// the upstream Go type without losing anything, and projects component
// properties onto objects.
//
// Most programs reach it through a generated package, and use it directly for
// [Findings] and [Catalog]. Everything here is safe for concurrent use.
package kinds

// ReadsFormat1ElseRunKindgenAgain exists while this runtime reads the tables
// of format 1. Generated code names the constant of its own format, so that
// against a runtime that lacks it the compiler's error is the remedy.
const ReadsFormat1ElseRunKindgenAgain = true
