// Package vm is where generators meet the eval loop. It was translated by
// `genmirror port`, like package objects, and is yours to edit.
//
// Every port needs eval_gen.go, which resumes a frame by calling EvalFrame. The
// other files are the opcodes and labels of CPython's own eval loop, for a port
// that runs its frames as CPython does.
//
// An interpreter supplies the functions in runtime.go.
package vm
