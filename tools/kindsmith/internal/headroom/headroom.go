// Package headroom spaces collections out while little is live. Raising GOGC
// would do that too, and multiply the memory of a large input.
//
// It imports nothing, so that it starts before any memory has been freed. Go
// would clear memory that is used again, and so touch all of this.
package headroom

// Untouched counts as live heap, and takes no memory.
var Untouched []byte

func init() { Untouched = make([]byte, 28<<20) }
