package main

import (
	"runtime"
	"sync"

	"genmirror/objects"
	"genmirror/vm"
)

// dropped holds the generators that Go's collector has found unreachable.
//
// It never finds a suspended one whose own variables lead back to it, since its
// goroutine keeps those alive. Such a generator must be closed.
var dropped struct {
	sync.Mutex
	generators []*objects.Generator
}

// drop is a generator's finalizer. Go calls it at any moment, on a goroutine of
// its own, so it leaves the work to HandlePending.
func drop(gen *objects.Generator) {
	dropped.Lock()
	defer dropped.Unlock()
	dropped.generators = append(dropped.generators, gen)
}

// HandlePending closes the dropped generators, which runs their `finally` blocks
// and ends their goroutines. An eval loop calls it between instructions.
func (vmHost) HandlePending(*objects.ThreadState) error {
	dropped.Lock()
	generators := dropped.generators
	dropped.generators = nil
	dropped.Unlock()

	for _, gen := range generators {
		objects.GenType.Dealloc(gen)
	}
	return nil
}

// Collect is `gc.collect()`.
func Collect() {
	// Wait for the finalizers, by dropping a marker that has one. Go runs them in
	// batches, so only a second marker shows that the first one's batch is over.
	for range 2 {
		done := make(chan struct{})
		runtime.SetFinalizer(new(any), func(*any) { close(done) })
		runtime.GC()
		<-done
	}
	vm.HandlePending(thread)
}
