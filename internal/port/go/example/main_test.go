package main

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"genmirror/objects"
)

func Example() {
	main()
	// Output:
	// send and throw
	//   raises TypeError: can't send non-None value to a just-started generator
	//   gives 0
	//   gives 5
	//   tally: finally
	//   raises StopIteration: 5
	// delegation
	//   gives 0
	//   gives 7
	//   tally: finally
	//   gives 7
	//   outer: finally
	//   raises StopIteration: done
	// close
	//   gives 0
	//   tally: finally
	//   outer: finally
	//   gives None
	// re-entry
	//   raises ValueError: generator already executing
	// dropped
	//   gives 0
	//   tally: finally
	//   outer: finally
	// dropped, and ignoring GeneratorExit
	//   gives again
	//   unraisable RuntimeError: generator ignored GeneratorExit
}

// bodies counts the goroutines that are running or holding a body.
func bodies() int {
	stacks := make([]byte, 1<<20)
	return strings.Count(string(stacks[:runtime.Stack(stacks, true)]), ".(*Frame).run(")
}

// expectBodies waits, since a goroutine ends a moment after it is told to.
func expectBodies(t *testing.T, want int) {
	t.Helper()
	for start := time.Now(); bodies() != want; time.Sleep(time.Millisecond) {
		if time.Since(start) > 5*time.Second {
			t.Fatalf("%d goroutines hold a body, want %d", bodies(), want)
		}
	}
}

func TestDroppedGeneratorLeavesNoGoroutine(t *testing.T) {
	for _, c := range []struct {
		name       string
		body       Body
		goroutines int
	}{{"tally", tally, 1}, {"outer", outer, 2}, {"stubborn", stubborn, 1}} {
		t.Run(c.name, func(t *testing.T) {
			gen := NewGenerator(c.name, c.body)
			objects.GeneratorSend(gen, objects.None())
			Collect()
			expectBodies(t, c.goroutines)
			runtime.KeepAlive(gen)

			Collect()
			expectBodies(t, 0)
		})
	}
}

func TestTooDeepResumeLeavesNoGoroutine(t *testing.T) {
	gen := NewGenerator("tally", tally)
	objects.GeneratorSend(gen, objects.None())

	defer func(limit int) { recursionLimit = limit }(recursionLimit)
	recursionLimit = 0
	if _, err := objects.GeneratorSend(gen, 1); !objects.ErrExceptionMatches(err, recursionError) {
		t.Fatalf("got %v, want a RecursionError", err)
	}
	expectBodies(t, 0)
	runtime.KeepAlive(gen)
}
