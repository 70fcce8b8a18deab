// Package pinned holds the tests that loop over every pinned kind, and hold
// it against upstream's own CRDs and the API server's own libraries.
package pinned
