package replay

import (
	"fmt"
	"testing"

	"genmirror/objects"
)

// TestFaults prints the number of each fault that makes a recorded call fail.
func TestFaults(t *testing.T) {
	programs, err := readRecording("testdata/scenarios.txt")
	if err != nil {
		t.Fatal(err)
	}
	reaching := map[int][][]step{}
	for _, p := range programs {
		for _, call := range p.calls {
			clear(objects.Reached)
			objects.Passes = 0
			if err := play(call); err != nil {
				t.Fatal(err)
			}
			for n := range objects.Reached {
				reaching[n] = append(reaching[n], call)
			}
		}
	}
	for n, calls := range reaching {
		objects.Seeded = n
		for _, call := range calls {
			objects.Passes = 0
			if play(call) != nil {
				fmt.Println("caught", n)
				break
			}
		}
	}
}
