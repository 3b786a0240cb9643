// The eval loop, with the opcodes that change the frame.
//
// A call, a return, a yield and a resume are all a change of f. So a chain of
// `yield from` takes no Go stack, and a suspended generator is only its frame.

package main

import (
	"genmirror/objects"
	"genmirror/vm"
)

// entryCode is the code of a frame that stands for the Go code that started a loop.
var entryCode = &Code{ObjectHead: static, variables: &Tuple{}, stackSize: 1}

// evalFrame runs a frame until it yields, returns or fails. With an error, which it
// steals, the frame begins by raising that.
func evalFrame(f *frame, thrown error) (Object, error) {
	entry := entryCode.emptyFrame()
	var result Object
	next, err := vm.EvalFrameDefault(thread, &entry.Frame, &f.Frame, thrown)
	for next != &entry.Frame {
		if err != nil {
			next, err = vm.Error(thread, next, err)
		} else {
			next, err = execute(frameOf(next), &entry.Frame)
		}
	}
	if err == nil {
		result = vm.InterpreterExit(thread, &entry.Frame)
	}
	entryCode.freeFrames.put(entry)
	return result, err
}

// execute runs instructions until there is an error, or the entry frame is reached.
// Like the translated opcodes, it returns the frame to carry on in.
func execute(f *frame, entry *objects.Frame) (next *objects.Frame, err error) {
	for {
		at := int(f.code.instructions[f.NextInstr].start)
		in := &f.code.instructions[at]
		if in.shortcut != notSimple {
			at, in = f.runSimple(at)
		}
		f.InstrPtr, f.NextInstr = at, at+int(in.size)
		arg := int(in.arg)
		switch in.op {
		// The translated opcodes.
		case opResume:
			next, err = vm.Resume(thread, &f.Frame, arg)
		case opReturnGenerator:
			next, err = vm.ReturnGenerator(thread, &f.Frame, arg)
		case opYieldValue:
			next, err = vm.YieldValue(thread, &f.Frame, arg)
		case opReturnValue:
			next, err = vm.ReturnValue(thread, &f.Frame, arg)
		case opSend:
			if next = nil; in.isWarm {
				next, err = vm.SendGen(thread, &f.Frame, arg)
			}
			if next == nil {
				in.isWarm = true
				next, err = vm.Send(thread, &f.Frame, arg)
			}
		case opEndSend:
			next, err = vm.EndSend(thread, &f.Frame, arg)
		case opCleanupThrow:
			next, err = vm.CleanupThrow(thread, &f.Frame, arg)
		case opGetYieldFromIter:
			next, err = vm.GetYieldFromIter(thread, &f.Frame, arg)
		case opGetAwaitable:
			next, err = vm.GetAwaitable(thread, &f.Frame, arg)
		case opGetAiter:
			next, err = vm.GetAiter(thread, &f.Frame, arg)
		case opGetAnext:
			next, err = vm.GetAnext(thread, &f.Frame, arg)
		case opEndAsyncFor:
			next, err = vm.EndAsyncFor(thread, &f.Frame, arg)
		case opEndFor:
			next, err = vm.EndFor(thread, &f.Frame, arg)
		case opForIter:
			if next = nil; in.isWarm {
				next, err = vm.ForIterGen(thread, &f.Frame, arg)
			}
			if next == nil {
				in.isWarm = true
				next, err = &f.Frame, f.forIter(arg)
			}

		// The other opcodes that may change the frame.
		case opCall:
			next, err = f.call(f.popMany(arg+2), nil)
		case opCallKw:
			next, err = f.callWithKeywords(arg)
		case opCallFunctionEx:
			next, err = f.callWithStars()
		case opReraise:
			e := f.pop().(*Exception)
			if arg > 0 {
				f.InstrPtr = f.peek(arg).(*Int).n
			}
			next, err = vm.ExceptionUnwind(thread, &f.Frame, e)
		case opRaiseVarargs:
			next, err = f.raise(arg)

		case opLoadAttr:
			next, err = &f.Frame, f.loadAttr(&f.code.names[arg>>1], arg&1 != 0)
		default:
			next, err = &f.Frame, f.step(in.op, arg)
		}
		if err != nil || next == entry {
			return next, err
		}
		f = frameOf(next)
	}
}

// pushResult pushes what a function has returned, unless that is an error.
func (f *frame) pushResult(result Object, err error) error {
	if err == nil {
		f.push(result)
	}
	return err
}

// forIter is FOR_ITER, for an iterator that is not a generator ready to resume.
func (f *frame) forIter(jump int) error {
	item, err := iterNext(f.peek(1))
	if item != nil {
		f.push(item)
	} else if err == nil {
		f.NextInstr += jump + 1 // Only a generator's return lands on the END_FOR.
	}
	return err
}

// loadAttr pushes two things for a call: a method and its object, or else the
// attribute and nil.
func (f *frame) loadAttr(n *name, isForCall bool) error {
	owner := f.pop()
	if !isForCall {
		attribute, err := getAttr(owner, n)
		decref(owner)
		return f.pushResult(attribute, err)
	}
	attribute, isMethod, err := loadMethod(owner, n)
	if !isMethod {
		decref(owner)
		owner = nil
	}
	if err == nil {
		f.push(attribute)
		f.push(owner)
	}
	return err
}

func (f *frame) raise(count int) (*objects.Frame, error) {
	if count == 0 {
		if handled := handledException(); handled != nil {
			incref(handled)
			return vm.ExceptionUnwind(thread, &f.Frame, handled)
		}
		return &f.Frame, raise(runtimeError, "No active exception to reraise")
	}
	args := arguments{list: f.popMany(count)}
	defer decrefAll(args.list)
	return &f.Frame, raiseStatement(args.list[0], args.optional(1))
}

// call steals its operands, which are the callable, self or nil, and the arguments.
// A Python function's frame is run by the same loop.
func (f *frame) call(operands []Object, keywords *Dict) (*objects.Frame, error) {
	if b, ok := operands[0].(*Builtin); ok && b.withOne != nil && len(operands) == 3 && keywords == nil {
		if result, isDone, err := b.withOne(operands[1], operands[2]); isDone {
			decref(operands[2])
			decref(operands[1])
			return &f.Frame, f.pushResult(result, err)
		}
	}
	if method, ok := operands[0].(*Method); ok && operands[1] == nil {
		operands[0], operands[1] = newRef(method.function), newRef(method.self)
		decref(method)
	}
	args := operands[1:]
	if args[0] == nil {
		args = args[1:]
	}
	fn, ok := operands[0].(*Function)
	if !ok {
		result, err := callObject(operands[0], args, keywords)
		keywords.drop()
		decrefAll(operands)
		return &f.Frame, f.pushResult(result, err)
	}
	callee, err := fn.enter(args, keywords)
	if keywords.drop(); err != nil {
		return &f.Frame, err
	}
	f.ReturnOffset = f.NextInstr - f.InstrPtr
	callee.Previous, thread.CurrentFrame = &f.Frame, &callee.Frame
	return vm.StartFrame(thread, &callee.Frame)
}

func (f *frame) callWithKeywords(count int) (*objects.Frame, error) {
	names, keywords := f.pop().(*Tuple), newDict()
	values := f.popMany(len(names.items))
	for i, value := range values {
		keywords.set(names.items[i], value)
	}
	decrefAll(values)
	decref(names)
	return f.call(f.popMany(count-len(values)+2), keywords)
}

// callWithStars is CALL_FUNCTION_EX, which is `callable(*args, **keywords)`.
func (f *frame) callWithStars() (*objects.Frame, error) {
	if !isIterable(f.peek(2)) {
		refuse("the error for `*` before a '%s'", typeOf(f.peek(2)).name)
	}
	args, err := itemsOf(f.peek(2))
	if err != nil {
		return &f.Frame, err
	}
	keywords, _ := f.pop().(*Dict)
	if keywords != nil && keywords.length == 0 {
		keywords.drop()
		keywords = nil
	}
	decref(f.pop())
	return f.call(append(append([]Object{}, f.popMany(2)...), args...), keywords)
}
