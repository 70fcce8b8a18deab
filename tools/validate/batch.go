package validate

import (
	"context"
	"iter"

	"golang.org/x/sync/semaphore"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
)

const (
	batchBytes    = 32 << 10
	chunkOverhead = 256
	// bytesInFlight is how much text is being checked at once. A larger document is checked alone, so memory follows the largest.
	bytesInFlight = 2 << 20
)

// batch is enough chunks to be worth handing to a worker, and then their results.
type batch struct {
	chunks []document.Chunk
	// inputs has the input of each chunk.
	inputs     []*input
	size       int64
	results    []Result
	passedOver int
	err        error
}

// checkAll yields the inputs' batches in order, each with its results.
func (c *Checker) checkAll(ctx context.Context, inputs []*input) iter.Seq[*batch] {
	room := semaphore.NewWeighted(bytesInFlight)
	admitted := func(yield func(*batch) bool) {
		for b := range batches(inputs) {
			if room.Acquire(ctx, min(b.size, bytesInFlight)) != nil || !yield(b) {
				return
			}
		}
	}
	return parallel.InOrder(ctx, admitted, func(b *batch) {
		defer room.Release(min(b.size, bytesInFlight))
		c.checkBatch(b)
	})
}

func batches(inputs []*input) iter.Seq[*batch] {
	return func(yield func(*batch) bool) {
		current := &batch{}
		for _, in := range inputs {
			for chunk, err := range in.chunks() {
				if current.err = err; err != nil {
					yield(current)
					return
				}
				current.chunks, current.inputs = append(current.chunks, chunk), append(current.inputs, in)
				if current.size += int64(len(chunk.Text)) + chunkOverhead; current.size >= batchBytes {
					if !yield(current) {
						return
					}
					current = &batch{}
				}
			}
		}
		yield(current)
	}
}

func (c *Checker) checkBatch(b *batch) {
	b.results = make([]Result, 0, len(b.chunks))
	for i, docs := range document.ParseEach(b.chunks) {
		in, chunk := b.inputs[i], b.chunks[i]
		for _, doc := range docs {
			if in.foreign || in.inFolder && manifest.IsForeign(&doc, chunk.Text) {
				b.passedOver++
				continue
			}
			first := len(b.results)
			for _, entry := range c.catalog.Open(doc) {
				b.results = append(b.results, c.Check(in.name, &entry))
			}
			if c.options.SourceLines {
				quoteLines(b.results[first:], chunk)
			}
		}
	}
	b.chunks = nil
}
