// The opcodes that call. A Python function's frame is run by the loop that called it.

package main

import (
	"genmirror/objects"
	"genmirror/vm"
)

// callPositional is CALL. It is quickest for a function that is given just what it takes.
func (f *frame) callPositional(count int) (*objects.Frame, error) {
	operands := f.popMany(count + 2)
	callable, self, args := operands[0], operands[1], operands[2:]
	if fn, ok := callable.(*Function); ok && self == nil && count == fn.code.exactArgs {
		callee := newFrame(fn)
		callee.setArguments(args)
		return f.switchTo(callee)
	}
	if t, ok := callable.(*Type); ok && self == nil && t.construct == objectType.construct {
		o, err := initialize(newInstance(t), args, nil)
		decrefAll(args)
		decref(t)
		return &f.Frame, f.pushResult(o, err)
	}
	return f.call(operands, nil)
}

// call steals its operands, which are the callable, self or nil, and the arguments.
func (f *frame) call(operands []Object, keywords *Dict) (*objects.Frame, error) {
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
	keywords.drop()
	if err != nil {
		return &f.Frame, err
	}
	return f.switchTo(callee)
}

func (f *frame) switchTo(callee *frame) (*objects.Frame, error) {
	f.ReturnOffset = f.NextInstr - f.InstrPtr
	callee.Previous, thread.CurrentFrame = &f.Frame, &callee.Frame
	next, err := vm.StartFrame(thread, &callee.Frame)
	if err == nil && callee.code.instructions[0].op == opReturnGenerator {
		return vm.ReturnGenerator(thread, next, 0) // This spares a turn of the loop.
	}
	return next, err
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
