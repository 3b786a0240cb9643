// The eval loop, with the opcodes that change the frame.
//
// A call, a return, a yield and a resume are all a change of f. So a chain of
// `yield from` takes no Go stack, and a suspended generator is only its frame.

package main

import (
	"genmirror/objects"
	"genmirror/vm"
)

// entries are the frames that stand for the Go code that started each running loop. The
// first loops of them are in use.
var (
	entries []*frame
	loops   int
)

var entryCode = &Code{ObjectHead: static, stackSize: 1}

// evalFrame runs a frame until it yields, returns or fails. With an error, which it
// steals, the frame begins by raising that.
func evalFrame(f *frame, thrown error) (Object, error) {
	if loops == len(entries) {
		entries = append(entries, entryCode.emptyFrame())
	}
	entry := entries[loops]
	loops++
	// Like the translated opcodes, this returns the frame to carry on in.
	next, err := vm.EvalFrameDefault(thread, &entry.Frame, &f.Frame, thrown)
carryOn:
	if next == &entry.Frame {
		if loops--; err != nil {
			return nil, err
		}
		return vm.InterpreterExit(thread, next), nil
	} else if err != nil {
		next, err = vm.Error(thread, next, err)
		goto carryOn
	}
	f = frameOf(next)
	for in := &f.code.quickened[f.NextInstr]; ; {
		if in.quick == opStoreFast {
			f.InstrPtr = in.at
			setRef(&f.Slots[in.arg], f.pop())
			in = in.next
		}
		if in.quick == opLoadFast {
			f.push(newRef(f.Slots[in.arg]))
			in = in.next
		}
		f.InstrPtr, f.NextInstr = in.at, in.after
		switch in.quick {
		// The translated opcodes.
		case opResume:
			next, err = vm.Resume(thread, &f.Frame, in.arg)
		case opReturnGenerator:
			next, err = vm.ReturnGenerator(thread, &f.Frame, in.arg)
		case opYieldValue:
			next, err = vm.YieldValue(thread, &f.Frame, in.arg)
		case opReturnValue:
			next, err = vm.ReturnValue(thread, &f.Frame, in.arg)
		case quickSendGen:
			if next, err = vm.SendGen(thread, &f.Frame, in.arg); next != nil {
				break
			}
			fallthrough
		case opSend:
			in.quick = quickSendGen
			next, err = vm.Send(thread, &f.Frame, in.arg)
		case opEndSend:
			next, err = vm.EndSend(thread, &f.Frame, in.arg)
		case opCleanupThrow:
			next, err = vm.CleanupThrow(thread, &f.Frame, in.arg)
		case opGetYieldFromIter:
			next, err = vm.GetYieldFromIter(thread, &f.Frame, in.arg)
		case opGetAwaitable:
			next, err = vm.GetAwaitable(thread, &f.Frame, in.arg)
		case opGetAiter:
			next, err = vm.GetAiter(thread, &f.Frame, in.arg)
		case opGetAnext:
			next, err = vm.GetAnext(thread, &f.Frame, in.arg)
		case opEndAsyncFor:
			next, err = vm.EndAsyncFor(thread, &f.Frame, in.arg)
		case opEndFor:
			next, err = vm.EndFor(thread, &f.Frame, in.arg)
		case quickForIter:
			if it, ok := f.peek(1).(*RangeIterator); ok && it.left > 0 {
				if n := it.advance(); f.reuseInt(n, in.next) {
					in = in.next
				} else {
					f.push(newInt(n))
				}
				in = in.next
				continue
			}
			if next, err = vm.ForIterGen(thread, &f.Frame, in.arg); next != nil {
				break
			}
			fallthrough
		case opForIter:
			in.quick = quickForIter
			next, err = &f.Frame, f.forIter(in.arg)

		// The other opcodes that may change the frame.
		case opCall:
			if fn, ok := f.peek(in.arg + 2).(*Function); ok && in.arg == fn.code.exactArgs && f.peek(in.arg+1) == nil {
				callee := newFrame(fn)
				for i := in.arg - 1; i >= 0; i-- {
					callee.Slots[i] = f.pop()
				}
				f.Top -= 2
				next, err = f.switchTo(callee)
			} else {
				next, err = f.call(f.popMany(in.arg+2), nil)
			}
		case opCallKw:
			next, err = f.callWithKeywords(in.arg)
		case opCallFunctionEx:
			next, err = f.callWithStars()
		case opReraise:
			e := f.pop().(*Exception)
			if in.arg > 0 {
				f.InstrPtr = f.peek(in.arg).(*Int).n
			}
			next, err = vm.ExceptionUnwind(thread, &f.Frame, e)
		case opRaiseVarargs:
			next, err = f.raise(in.arg)

		// The commonest opcodes, which cannot fail, and so go straight on to the next instruction.
		case opLoadConst, opPushNull:
			f.push(newRef(in.constant))
			in = in.next
			continue
		case opLoadFast:
			f.push(newRef(f.Slots[in.arg]))
			in = in.next
			continue
		case opLoadFastLoadFast, opLoadFastBorrowLoadFastBorrow:
			f.push(newRef(f.Slots[in.arg>>4]))
			f.push(newRef(f.Slots[in.arg&15]))
			in = in.next
			continue
		case opStoreFast:
			setRef(&f.Slots[in.arg], f.pop())
			in = in.next
			continue
		case opStoreFastStoreFast:
			setRef(&f.Slots[in.arg>>4], f.pop())
			setRef(&f.Slots[in.arg&15], f.pop())
			in = in.next
			continue
		case opPopTop, opPopIter:
			decref(f.pop())
			in = in.next
			continue
		case opPopJumpIfTrue, opPopJumpIfFalse:
			in = in.branch(f.pop() == True)
			continue

		// Each of these falls back on the opcode that it stands for. See quicken.go.
		case quickUnlessDue:
			if len(tracked) < collectAt {
				in = in.next
				continue
			}
			in = in.plain
			continue
		case quickFirstRun:
			in.choose(f.Top)
			continue
		case quickFormula:
			if after := in.formula.run(f); after != nil {
				in = after
			} else {
				in = in.plain
			}
			continue
		case quickCall:
			if next, err = in.site.run(f); next == nil {
				in = in.plain
				continue
			}
		case quickGlobal:
			if in.name.globalVersion == globalsVersion {
				if f.push(newRef(*in.name.global)); in.arg&1 != 0 {
					f.push(nil)
				}
				in = in.next
				continue
			}
			in = in.plain
			continue

		case opCheckExcMatch:
			next, err = &f.Frame, f.checkExcMatch()
		case opLoadAttr:
			next, err = &f.Frame, f.loadAttr(in.name, in.arg&1 != 0)
		case opStoreAttr:
			next, err = &f.Frame, f.storeAttr(in.name)
		default:
			next, err = &f.Frame, f.step(in.op, in.arg)
		}
		goto carryOn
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
	if o, ok := owner.(*Instance); ok && !isForCall && o.typ.lookup(n) == nil {
		if own := o.attribute(n); own != nil {
			f.push(newRef(own))
			decref(o)
			return nil
		}
	}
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

func (f *frame) checkExcMatch() error {
	clause := f.pop()
	found, err := catches(clause, f.peek(1).(*Exception))
	decref(clause)
	return f.pushResult(newBool(found), err)
}

func (f *frame) storeAttr(n *name) error {
	owner, value := f.pop(), f.pop()
	err := setAttr(owner, n, value)
	decref(owner)
	decref(value)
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
	return f.switchTo(callee)
}

func (f *frame) switchTo(callee *frame) (*objects.Frame, error) {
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
