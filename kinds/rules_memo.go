package kinds

import (
	"sync"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// heldValues remembers the small values on which all of a shape's rules held,
// with their cost. Manifests repeat a few: a default, a reference to one Gateway.
type heldValues struct {
	mutex sync.RWMutex
	costs map[string]int64
}

const (
	heaviestRemembered = 256
	mostRemembered     = 256
)

func (h *heldValues) find(value []byte) (cost int64, held bool) {
	h.mutex.RLock()
	defer h.mutex.RUnlock()
	cost, held = h.costs[string(value)]
	return cost, held
}

func (h *heldValues) add(value []byte, cost int64) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.costs == nil || len(h.costs) == mostRemembered {
		h.costs = map[string]int64{}
	}
	h.costs[string(value)] = cost
}

// weight is about the size of a value as JSON. It stops counting past heaviestRemembered.
func weight(v *document.Node) int {
	total := len(v.Key) + len(v.Text) + 4
	for i := 0; i < len(v.Children) && total <= heaviestRemembered; i++ {
		total += weight(&v.Children[i])
	}
	return total
}
