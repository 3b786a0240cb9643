package main

import (
	"fmt"
	"testing"

	"genmirror/objects"
)

type step func(gen *objects.Generator) (objects.Object, error)

func throwing(class, arg objects.Object) step {
	return func(gen *objects.Generator) (objects.Object, error) {
		return objects.GeneratorThrow(gen, &exception{class, arg})
	}
}

var steps = []step{
	func(gen *objects.Generator) (objects.Object, error) {
		if objects.FrameStateSuspended(gen.FrameState) {
			return objects.GeneratorSend(gen, 3)
		}
		return objects.GeneratorSend(gen, objects.None())
	},
	func(gen *objects.Generator) (objects.Object, error) { return objects.GeneratorSend(gen, 4) },
	throwing(keyError, nil),
	throwing(objects.ExcStopIteration, 5),
	throwing(objects.GeneratorExit, nil),
	objects.GeneratorClose,
}

func reluctant(f *Frame) (objects.Object, error) {
	_, err := f.Yield("first")
	if objects.ErrExceptionMatches(err, objects.GeneratorExit) {
		_, err = f.Yield("last")
	}
	return objects.None(), err
}

func overReluctant(f *Frame) (objects.Object, error) {
	return f.YieldFrom(NewGenerator("reluctant", reluctant))
}

// TestSequences prints what every three steps do to each body, which is then dropped.
func TestSequences(t *testing.T) {
	names, n := []string{"tally", "outer", "stubborn", "over_reluctant"}, len(steps)
	for b, body := range []Body{tally, outer, stubborn, overReluctant} {
		for i := range n * n * n {
			fmt.Println(names[b])
			gen := NewGenerator(names[b], body)
			for _, s := range []int{i / n / n, i / n % n, i % n} {
				show(steps[s](gen))
			}
			if objects.FrameStateSuspended(gen.FrameState) {
				Collect()
			}
		}
	}
	Collect()
	expectBodies(t, 0)
	if depth != 0 || thread.CurrentFrame != nil || thread.ExcInfo.PreviousItem != nil {
		t.Errorf("the thread is not as it began: depth %d, %+v", depth, thread)
	}
}
