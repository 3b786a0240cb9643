// The eval loop, with the opcodes that change the frame.
//
// A call, a return, a yield and a resume are all a change of f. So a chain of
// `yield from` takes no Go stack, and a suspended generator is only its frame.

package main

import (
	"genmirror/objects"
	"genmirror/vm"
)

// Each loop has an entry frame, which stands for the Go code that started it. They are
// kept for reuse, and loops says how many are in use.
var (
	entries   []*frame
	loops     int
	entryCode = &Code{ObjectHead: static, stackSize: 1, quickened: make([]instruction, vm.InstructionSize+1)}
)

// run runs a new frame until it returns or fails.
func (f *frame) run() (Object, error) { return new(vmRuntime).EvalFrame(thread, &f.Frame, nil) }

// EvalFrame runs a frame until it yields, returns or fails. With an error, which it
// steals, the frame begins by raising that.
func (*vmRuntime) EvalFrame(_ *objects.ThreadState, first *objects.Frame, thrown error) (Object, error) {
	if loops == len(entries) {
		entries = append(entries, entryCode.emptyFrame())
	}
	entry := &entries[loops].Frame
	loops++
	// Like the translated opcodes, this returns the frame to carry on in.
	next, err := vm.EvalFrameDefault(thread, entry, first, thrown)
carryOn:
	if next == entry {
		loops--
		if err != nil {
			return nil, err
		}
		return vm.InterpreterExit(thread, entry), nil
	} else if err != nil {
		next, err = vm.Error(thread, next, err)
		goto carryOn
	}
	f := frameOf(next)
	for in := &f.code.quickened[f.NextInstr]; ; {
		// The two commonest opcodes are tested for, which is quicker than the switch. They
		// push and pop by hand, so that Go need not read the frame twice.
		for in.quick == opStoreFast {
			slots, top := f.Slots, f.Top-1
			old := slots[in.arg]
			slots[in.arg], f.Top, f.InstrPtr = slots[top], top, in.at
			if i, ok := old.(*Int); ok {
				i.drop()
			} else {
				decref(old)
			}
			in = in.next.unlessIdle()
		}
		for in.quick == opLoadFast {
			slots, top := f.Slots, f.Top
			slots[top], f.Top = newRef(slots[in.arg]), top+1
			in = in.next
		}

		f.InstrPtr, f.NextInstr = in.at, in.after
		switch in.quick {
		// The translated opcodes that may go to another frame or place.
		case opReturnGenerator:
			next, err = vm.ReturnGenerator(thread, &f.Frame, in.arg)
			goto carryOn
		case opYieldValue:
			if in.arg == 0 {
				next, err = vm.YieldValue(thread, &f.Frame, 0)
			} else {
				next, err = f.yieldUp(in), nil
			}
			goto carryOn
		case opReturnValue:
			next, err = vm.ReturnValue(thread, &f.Frame, in.arg)
			goto carryOn
		case quickSendGen:
			if next, err = f.sendDown(in), nil; next != nil {
				goto carryOn
			}
			fallthrough
		case opSend:
			in.become(quickSendGen)
			next, err = vm.Send(thread, &f.Frame, in.arg)
			goto carryOn
		case opCleanupThrow:
			next, err = vm.CleanupThrow(thread, &f.Frame, in.arg)
			goto carryOn
		case opEndAsyncFor:
			next, err = vm.EndAsyncFor(thread, &f.Frame, in.arg)
			goto carryOn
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
				goto carryOn
			}
			fallthrough
		case opForIter:
			in.become(quickForIter)
			next, err = &f.Frame, f.forIter(in.arg)
			goto carryOn

		// The translated opcodes that go on to the next instruction, unless they fail.
		case opResume:
			_, err = vm.Resume(thread, &f.Frame, in.arg)
		case opEndSend:
			_, err = vm.EndSend(thread, &f.Frame, in.arg)
		case opEndFor:
			_, err = vm.EndFor(thread, &f.Frame, in.arg)
		case opGetYieldFromIter:
			_, err = vm.GetYieldFromIter(thread, &f.Frame, in.arg)
		case opGetAwaitable:
			_, err = vm.GetAwaitable(thread, &f.Frame, in.arg)
		case opGetAiter:
			_, err = vm.GetAiter(thread, &f.Frame, in.arg)
		case opGetAnext:
			_, err = vm.GetAnext(thread, &f.Frame, in.arg)
		case opCallIntrinsic1:
			err = f.callIntrinsic(in.arg)

		// The other opcodes that may go to another frame or place.
		case opCall:
			next, err = f.callPositional(in.arg)
			goto carryOn
		case opCallKw:
			next, err = f.callWithKeywords(in.arg)
			goto carryOn
		case opCallFunctionEx:
			next, err = f.callWithStars()
			goto carryOn
		case opReraise:
			next, err = f.reraise(in.arg)
			goto carryOn
		case opRaiseVarargs:
			next, err = f.raise(in.arg)
			goto carryOn
		case opPopJumpIfTrue, opPopJumpIfFalse:
			in = in.branch(f.pop() == True) // A bool is never freed, so it needs no decref.
			continue
		case opPopJumpIfNone, opPopJumpIfNotNone:
			o := f.pop()
			decref(o)
			in = in.branch(o == None)
			continue

		// The commonest of the rest, which cannot fail.
		case opLoadConst:
			f.push(newRef(in.constant))
			in = in.next
			continue
		case opPopTop, opPopIter:
			decref(f.pop())
			in = in.next.unlessIdle()
			continue
		case opStoreFast:
			continue // The top of the loop runs it.

		// Each of these falls back on the opcode that it stands for. See quicken.go.
		case quickFirstRun:
			in.choose(f.Top)
			continue
		case quickUnlessDue:
			in = in.orPlain(len(tracked) < collectAt, in.next)
			continue
		case quickFormula:
			after := in.formula.run(f)
			in = in.orPlain(after != nil, after)
			continue
		case quickTest:
			after := in.formula.test(f)
			in = in.orPlain(after != nil, after)
			continue
		case quickGlobal:
			if in.name.globalVersion != globalsVersion {
				in = in.plain
				continue
			}
			f.push(newRef(*in.name.global))
			if in.arg&1 != 0 {
				f.push(nil)
			}
			in = in.next
			continue
		case quickSend:
			var suits bool
			if suits, err = in.site.send(f); !suits {
				in = in.plain
				continue
			}
			in = in.site.call
		case quickNext:
			var suits bool
			if suits, err = in.site.advance(f); !suits {
				in = in.plain
				continue
			}
			in = in.site.call

		case opJumpBackward:
			collectIfDue()
			in = in.next
			continue
		case opCheckExcMatch:
			err = f.checkExcMatch()
		case opLoadAttr:
			err = f.loadAttr(in.name, in.arg&1 != 0)
		case opStoreAttr:
			err = f.storeAttr(in.name)
		default:
			err = f.step(in.op, in.arg)
		}
		if err != nil {
			next = &f.Frame
			goto carryOn
		}
		in = in.next
	}
}

// sendDown runs SEND_GEN, and goes on down a chain of delegates for as long as that is
// what comes next. It returns nil if the first receiver does not suit.
func (f *frame) sendDown(in *instruction) (reached *objects.Frame) {
	for {
		next, _ := vm.SendGen(thread, &f.Frame, in.arg)
		if next == nil {
			return reached
		}
		f = frameOf(next)
		if reached, in = next, &f.code.quickened[f.NextInstr]; in.quick != quickSendGen {
			return reached
		}
		f.InstrPtr = in.at
	}
}

// yieldUp runs YIELD_VALUE, and goes on up a chain of delegates in the same way.
func (f *frame) yieldUp(in *instruction) *objects.Frame {
	for {
		next, _ := vm.YieldValue(thread, &f.Frame, in.arg)
		f = frameOf(next)
		if in = &f.code.quickened[f.NextInstr]; in.quick != opYieldValue {
			return next
		}
		f.InstrPtr = in.at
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

func (f *frame) reraise(lastiDepth int) (*objects.Frame, error) {
	e := f.pop().(*Exception)
	if lastiDepth > 0 {
		f.InstrPtr = f.peek(lastiDepth).(*Int).n
	}
	return vm.ExceptionUnwind(thread, &f.Frame, e)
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
