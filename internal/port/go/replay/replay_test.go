// Package replay tests the translated code against recordings of the Python
// that it was translated from.
//
// For each call in testdata, the test makes the same call and plays the
// runtime. It fails if the Go calls the runtime differently, leaves a field
// with another value, or returns another result.
package replay

import (
	"path/filepath"
	"testing"

	"genmirror/objects"
)

// maxFailures is how many failures of one program are shown.
const maxFailures = 3

func TestReplay(t *testing.T) {
	if objects.ChecksInvariants {
		t.Skip("the invariants read fields and call the runtime, and recordings have none of that")
	}
	paths, _ := filepath.Glob("testdata/*.txt")
	made, distinct := 0, 0
	for _, path := range paths {
		programs, err := readRecording(filepath.ToSlash(path))
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range programs {
			t.Run(p.name, func(t *testing.T) {
				made, distinct = made+p.made, distinct+len(p.calls)
				replay(t, p)
			})
		}
	}
	if len(paths) == 0 {
		t.Fatal("testdata holds no recordings")
	}
	t.Logf("replayed %d distinct calls, from programs that made %d", distinct, made)
}

func replay(t *testing.T, p *program) {
	failures := 0
	for _, call := range p.calls {
		if err := play(call); err != nil {
			t.Errorf("%s calls %s, which differs at %v", p.name, call[0], err)
			if failures++; failures == maxFailures {
				return
			}
		}
	}
}
