package main

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"genmirror/objects"
)

// TestDeletions prints, for each deleted call, the first program that then fails.
func TestDeletions(t *testing.T) {
	reaching := map[int][]program{}
	for _, p := range readPrograms(t, *programsFile) {
		clear(objects.Reached)
		if _, problem := p.check(); problem != "" {
			t.Fatal(p.Name, problem)
		}
		for n := range objects.Reached {
			reaching[n] = append(reaching[n], p)
		}
	}
	clear(objects.Reached)
	if sendValueAndError(t) != 0 {
		t.Fatal("sendValueAndError fails with nothing deleted")
	}
	direct := maps.Clone(objects.Reached)
	for n := range direct {
		reaching[n] = slices.Clip(reaching[n]) // so that it is tried, even if no program reaches it
	}
	for n, programs := range reaching {
		objects.Deleted = n
		fails := func(p program) bool { _, problem := p.check(); return problem != "" }
		if i := slices.IndexFunc(programs, fails); i >= 0 {
			fmt.Println(n, "is caught by", programs[i].Name)
		} else if direct[n] && sendValueAndError(t) != 0 {
			fmt.Println(n, "is caught by TestValueBesideAnErrorIsDropped")
		}
	}
}
