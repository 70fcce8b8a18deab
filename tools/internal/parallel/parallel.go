// Package parallel runs jobs on all cores and keeps their order.
package parallel

import (
	"context"
	"iter"
	"runtime"
	"slices"
)

// Each runs work on every job, and returns when all are done or the context is.
func Each[T any](ctx context.Context, jobs []T, work func(T)) {
	InOrder(ctx, slices.Values(jobs), work)(func(T) bool { return true })
}

// InOrder runs work on the jobs, a few at a time, and yields each when it and
// all before it are done. No goroutine outlives the sequence.
func InOrder[T any](ctx context.Context, jobs iter.Seq[T], work func(T)) iter.Seq[T] {
	return func(yield func(T) bool) {
		ctx, cancel := context.WithCancel(ctx)
		// More workers than cores, since one may wait while another compiles a rule.
		workers := 2 * runtime.GOMAXPROCS(0)
		type task struct {
			job  T
			done chan struct{}
		}
		queue, pending := make(chan task, 8*workers), make(chan task, 8*workers)
		for range workers {
			go func() {
				for t := range queue {
					work(t.job)
					close(t.done)
				}
			}()
		}
		go func() {
			defer close(pending)
			defer close(queue)
			for job := range jobs {
				if ctx.Err() != nil {
					return
				}
				t := task{job, make(chan struct{})}
				pending <- t
				queue <- t
			}
		}()
		defer cancel()
		for t := range pending {
			if <-t.done; ctx.Err() == nil && !yield(t.job) {
				cancel()
			}
		}
	}
}
