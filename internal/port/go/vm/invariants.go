package vm

import "genmirror/objects"

// unchecked starts each invariant, so that the compiler removes the rest of it.
const unchecked = !objects.ChecksInvariants

// invariant is the C's assert. The panic's trace shows which one failed.
func invariant(holds bool) {
	if !holds {
		panic("an invariant of CPython's does not hold")
	}
}
