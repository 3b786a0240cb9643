// Package vm is where generators meet the eval loop. It was translated by
// `genmirror port`, like package objects, and is yours to edit.
//
// GenSendEx resumes a frame by calling EvalFrame, which a port writes around its
// own eval loop. The opcodes and labels here do the rest: they suspend and
// finish the generator, apply PEP 479, and delegate. example/frame.go shows the
// order in which to call them.
//
// An opcode returns the frame to go on in. If ThreadState.EvalFrame is set, only
// those that leave a generator return another frame, and SendGen, ForIterGen and
// PushFrame have no use. Error and ExceptionUnwind are for a port with
// CPython's exception tables.
//
// An interpreter supplies the functions in runtime.go.
package vm
