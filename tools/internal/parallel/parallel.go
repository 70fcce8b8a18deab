// Package parallel runs jobs on all cores and keeps their order.
package parallel

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// There are more workers than cores, since one may wait while another compiles a rule.
func workerCount() int { return 2 * runtime.GOMAXPROCS(0) }

// Each runs work on every job, and returns when all are done or the context is.
func Each[T any](ctx context.Context, jobs []T, work func(T)) {
	var taken atomic.Int64
	drain := func() {
		for i := taken.Add(1); i <= int64(len(jobs)) && ctx.Err() == nil; i = taken.Add(1) {
			work(jobs[i-1])
		}
	}
	var others sync.WaitGroup
	for range min(len(jobs), workerCount()) - 1 {
		others.Go(drain)
	}
	drain()
	others.Wait()
}

// InOrder runs work on the jobs, a few at a time, and yields each when it and
// all before it are done. No goroutine outlives the sequence.
func InOrder[T any](ctx context.Context, jobs iter.Seq[T], work func(T)) iter.Seq[T] {
	return func(yield func(T) bool) {
		ctx, cancel := context.WithCancel(ctx)
		workers := workerCount()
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
