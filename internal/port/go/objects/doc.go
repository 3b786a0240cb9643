// Package objects is the object half of CPython's generators, coroutines and
// async generators. It was translated by `genmirror port`, a statement for each
// of the C's that matters, and is yours to edit.
//
// It calls nothing but its own functions and those in runtime.go, which an
// interpreter supplies. It reaches package vm through the hooks in vm_hooks.go,
// which importing that package sets.
//
// An error is returned where the C leaves it pending on the thread, and nil is
// the C's NULL, which is not None. Nothing here takes a lock: as in CPython,
// only one goroutine at a time may be inside it.
//
// The comments tie it to the C. Above a declaration is the file, line and name
// of what it ports. After a statement are the lines that it stands for, or
// "ours" if the C has none. An "invariant" is one of the C's asserts.
package objects
