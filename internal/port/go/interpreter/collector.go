// The cycle collector. Go would free a cycle's memory anyway, but its finalizers
// must run, and what it holds must be let go.

package main

import (
	"slices"

	"genmirror/objects"
)

// tracked holds every counted object, oldest first, with nil where one has gone.
var tracked []Object

// collectAt is the length of tracked at which to look for garbage next.
var collectAt int

const fewObjects = 10_000

var collecting bool

func resetHeap() {
	tracked, collectAt, collecting = nil, fewObjects, false
	clear(weakrefs)
	clear(histories)
	argumentStack, nesting = nil, 0
	entries, loops = nil, 0
	postponed, deallocating = nil, 0
	classesVersion++
	globalsVersion++
}

func untrack(head *objects.ObjectHead) {
	if i := int(head.GCIndex); i == len(tracked)-1 && i >= 0 {
		tracked = tracked[:i] // The youngest object is the likeliest to go, and leaves no gap.
	} else if i >= 0 {
		tracked[i] = nil
	}
	head.GCIndex = untracked
}

// compact closes the gaps in tracked.
func compact() {
	kept := tracked[:0]
	for _, o := range tracked {
		if o != nil {
			headOf(o).GCIndex, kept = int32(len(kept)), append(kept, o)
		}
	}
	clear(tracked[len(kept):])
	tracked = kept
}

// collectIfDue looks for garbage once tracked is four times as long as when it last did, so
// the cost is linear. If much of that length is gaps, closing them is enough.
func collectIfDue() {
	if len(tracked) >= collectAt {
		collectNow()
	}
}

func collectNow() {
	compact()
	if len(tracked) >= collectAt*3/4 && !interp.gcDisabled {
		collect()
		compact()
	}
	collectAt = max(fewObjects, 4*len(tracked))
	// Growing it in one step leaves fewer old copies for Go to collect.
	tracked = slices.Grow(tracked, collectAt-len(tracked))
}

// traverse visits the place in tracked of each object that o refers to.
func traverse(o Object, visit func(index int32)) {
	each := func(other Object) {
		if head := headOf(other); head != nil && head.GCIndex >= 0 {
			visit(head.GCIndex)
		} else if head != nil && head.Refcnt < 0 {
			failCount(other)
		}
	}
	if v, ok := o.(value); ok {
		v.traverse(each)
	} else {
		typeOf(o).visit(o, each)
	}
}

// outsideReferences returns, for each tracked object, how many of its references
// no other object accounts for. Those are held by running code.
func outsideReferences() []int32 {
	compact()
	counts := make([]int32, len(tracked))
	for i, o := range tracked {
		// An object with no references is being deallocated, and may be half cleared.
		if head := headOf(o); head.Refcnt == 0 {
			counts[i] = immortal
		} else {
			counts[i] += head.Refcnt
			traverse(o, func(index int32) { counts[index]-- })
		}
	}
	return counts
}

// unreachable returns the objects that running code cannot reach, oldest first.
func unreachable() []Object {
	counts := outsideReferences()
	reached := make([]bool, len(tracked))
	var waiting []int32
	reach := func(index int32) {
		if !reached[index] {
			reached[index] = true
			waiting = append(waiting, index)
		}
	}
	for i, count := range counts {
		if count < 0 {
			fail(tracked[i], "is held by more objects than its count says")
		} else if count > 0 {
			reach(int32(i))
		}
	}
	for len(waiting) > 0 {
		o := tracked[waiting[len(waiting)-1]]
		waiting = waiting[:len(waiting)-1]
		if headOf(o).Refcnt > 0 {
			traverse(o, reach)
		}
	}
	var garbage []Object
	for i, o := range tracked {
		if !reached[i] {
			garbage = append(garbage, o)
		}
	}
	return garbage
}

// orderFrom moves what a root leads to, nearest first, to the end of tracked. A full
// collection in CPython leaves its objects so, and later finalizes them in that order.
func orderFrom(root counted) {
	compact()
	first := int32(len(tracked))
	moveToEnd := func(index int32) {
		if index < first {
			o := tracked[index]
			headOf(o).GCIndex, tracked[index] = int32(len(tracked)), nil
			tracked = append(tracked, o)
		}
	}
	moveToEnd(root.Head().GCIndex)
	for i := int(first); i < len(tracked); i++ {
		traverse(tracked[i], moveToEnd)
	}
}

// collect finalizes and frees the garbage, and returns how much it found.
func collect() int {
	if collecting {
		return 0
	}
	collecting = true
	defer func() { collecting = false }()

	garbage := unreachable()
	if len(garbage) == 0 {
		return 0
	}
	// These references keep the garbage whole, and off the free lists.
	increfAll(garbage)
	clearWeakrefsOfGarbage(garbage)
	for _, o := range garbage {
		finalize(o, headOf(o))
	}
	wasGarbage := make(map[Object]bool, len(garbage))
	for _, o := range garbage {
		wasGarbage[o] = true
		decref(o)
	}
	// A finalizer may have saved some of it, or made more, which waits for next time.
	garbage = unreachable()
	if !slices.ContainsFunc(garbage, func(o Object) bool { return !wasGarbage[o] && needsFinalizing(o) }) {
		breakCycles(garbage)
	}
	return len(wasGarbage)
}

func needsFinalizing(o Object) bool { return typeOf(o).hasFinalizer() && !headOf(o).Finalized }

// breakCycles has each object drop all that it holds, while none of them can be
// freed.
func breakCycles(garbage []Object) {
	increfAll(garbage)
	// Generators go first, since one may hand its variables to a frame object.
	for _, o := range garbage {
		if _, ok := o.(value); !ok {
			typeOf(o).dealloc(o)
		}
	}
	for _, o := range garbage {
		if v, ok := o.(value); ok {
			clearWeakrefs(o)
			v.traverse(decref)
		}
	}
	for _, o := range garbage {
		head := headOf(o)
		head.Refcnt--
		if head.Refcnt != 0 {
			fail(o, "has the wrong count, now that its cycle has been broken")
		}
		discard(o, head)
	}
}
