package main

import (
	"runtime"

	"genmirror/objects"
	"genmirror/vm"
)

// thread is the one Python thread. A body's goroutine is part of the thread
// that resumed it, and only one of the two runs at a time.
var thread = &objects.ThreadState{
	ExcInfo: &objects.ErrStackItem{},
	// Otherwise vm.Send would switch to a delegate's frame, for this goroutine to
	// run. With it, every resume goes through EvalFrame.
	EvalFrame: true,
}

// A Body is a generator's code. In an interpreter it is the eval loop.
//
// It must not defer Python code: its goroutine may be ended at any yield, when
// nothing more may run.
type Body func(f *Frame) (objects.Object, error)

// A Frame is a translated frame, with the goroutine that keeps its place.
//
// A goroutine is never garbage, so this must not lead to its generator. The
// translated code sets f.Generator only while the frame runs.
type Frame struct {
	*objects.Frame
	body    Body
	stack   []objects.Object
	started bool
	resumed chan error // to the body: what is thrown in, or nil
	left    chan error // from the body: what it raises, or nil
}

func newFrame(body Body) *Frame {
	f := &Frame{Frame: &objects.Frame{}, body: body}
	f.Data = f
	return f
}

func frameOf(frame *objects.Frame) *Frame { return frame.Data.(*Frame) }

// NewGenerator is the call of a generator function. No goroutine starts yet.
func NewGenerator(name string, body Body) *objects.Generator {
	f, fn := newFrame(body), function(name)
	f.Executable, f.Funcobj, f.Owner = fn, fn, objects.FrameOwnedByGenerator
	f.resumed, f.left = make(chan error), make(chan error)

	gen := objects.MakeCoro(fn, fn)
	gen.Iframe, gen.FrameState = f.Frame, objects.FrameCreated
	runtime.SetFinalizer(gen, drop)
	return gen
}

// EvalFrame lets the body run, and waits until it yields, returns or fails.
func (vmHost) EvalFrame(tstate *objects.ThreadState, frame *objects.Frame, exc error) (objects.Object, error) {
	f, entry := frameOf(frame), newFrame(nil).Frame
	next, err := vm.EvalFrameDefault(tstate, entry, frame, exc)
	switch {
	case next == entry: // too deep: the frame is finished, and err says so
	case f.started:
		f.resumed <- err
		err = <-f.left
	case err != nil: // no handler is in force yet, not even PEP 479's
		_, err = vm.ExitUnwind(tstate, frame, err)
	default:
		f.started = true
		go func() { f.left <- f.run() }()
		err = <-f.left
	}
	if err != nil {
		return nil, err
	}
	return vm.InterpreterExit(tstate, entry), nil
}

// run is the body, with what CPython's compiler puts around it.
func (f *Frame) run() error {
	f.pop() // the None that started it
	value, err := f.body(f)
	if err != nil {
		exc := vm.StopiterationError(thread, objects.ErrGetRaisedException(err))
		_, err = vm.ExitUnwind(thread, f.Frame, objects.ErrRestore(exc, nil))
		return err
	}
	f.push(value)
	vm.ReturnValue(thread, f.Frame, 0)
	return nil
}

// Yield is `yield value`. It returns what is sent, or what is thrown.
func (f *Frame) Yield(value objects.Object) (objects.Object, error) {
	f.push(value)
	err := f.suspend(0)
	return f.pop(), err
}

// YieldFrom is `yield from iter`. The delegate stays on the stack, where
// throw() and close() find it without waking this goroutine.
func (f *Frame) YieldFrom(iter objects.Object) (objects.Object, error) {
	f.push(iter)
	f.push(objects.None())
	for {
		here := f.NextInstr
		if _, err := vm.Send(thread, f.Frame, 1); err != nil {
			f.pop()
			return nil, err
		}
		if f.NextInstr != here { // SEND jumps when the delegate returns
			vm.EndSend(thread, f.Frame, 0)
			return f.pop(), nil
		}
		if err := f.suspend(1); err != nil {
			// As in CLEANUP_THROW, a StopIteration is the delegate's result.
			f.pop()
			f.pop()
			return objects.GenFetchStopIterationValue(err)
		}
	}
}

// suspend yields the top of the stack, and waits until the next resume has put
// a value in its place. oparg is 1 in a `yield from`.
func (f *Frame) suspend(oparg int) error {
	vm.YieldValue(thread, f.Frame, oparg)
	f.left <- nil
	err, ok := <-f.resumed
	if !ok {
		runtime.Goexit()
	}
	return err
}

// FrameClearLocals also ends a goroutine that is still suspended, as it is in a
// dropped generator that has ignored GeneratorExit.
func (objectsHost) FrameClearLocals(frame *objects.Frame) {
	f := frameOf(frame)
	f.stack, f.body = nil, nil
	close(f.resumed)
}

func (f *Frame) push(value objects.Object) { f.stack = append(f.stack, value) }

func (f *Frame) pop() objects.Object {
	top := len(f.stack) - 1
	value := f.stack[top]
	f.stack[top], f.stack = nil, f.stack[:top]
	return value
}
