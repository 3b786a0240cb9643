// Package objects is the object half of CPython's generators, coroutines and
// async generators. It was translated by `genmirror port`, a statement for each
// of the C's that matters, and is yours to edit.
//
// It calls nothing but its own functions and those in runtime.go and
// references.go, which an interpreter supplies. It reaches package vm through
// the hooks in vm_hooks.go, which importing that package sets.
//
// An error is returned where the C leaves it pending on the thread, and nil is
// the C's NULL, which is not None. Nothing here takes a lock: as in CPython,
// only one goroutine at a time may be inside it.
//
// References are counted as in the C, and each function's comment says which it
// steals. An error is one reference to its exception: whoever holds it must
// return it, give it to a function that steals it, or call ErrClear.
//
// The comments tie it to the C. Above a declaration is the file, line and name
// of what it ports. After a statement are the lines that it stands for, or
// "ours" if the C has none. Each call of invariant is one of the C's asserts,
// which the build tag pydebug turns on.
package objects
