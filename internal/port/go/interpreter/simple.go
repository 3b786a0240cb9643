// The commonest opcodes, which cannot fail, and the shortcuts that make them quick.
// Nothing here is particular to generators.

package main

import "genmirror/objects"

// A shortcut says how runSimple treats an instruction.
type shortcut uint8

const (
	notSimple shortcut = iota
	jump
	jumpUnlessDue
	jumpIfTrue
	jumpIfFalse
	pushConstant
	pushVariable
	pushVariables
	pushGlobal
	pushMethod
	storeVariable
	storeVariables
	popValue
	nextInRange
	intsOperation
	intsComparison
	// These two also do the instruction after them, if the operands are ints.
	constantOperation
	constantComparison
)

var shortcuts = map[opcode]shortcut{
	opNop: jump, opNotTaken: jump, opExtendedArg: jump, opJumpForward: jump, opJumpBackwardNoInterrupt: jump,
	opJumpBackward: jumpUnlessDue, opResume: jumpUnlessDue,
	opPopJumpIfTrue: jumpIfTrue, opPopJumpIfFalse: jumpIfFalse,
	opLoadConst: pushConstant, opLoadSmallInt: pushConstant, opPushNull: pushConstant,
	opLoadFast: pushVariable, opLoadFastBorrow: pushVariable,
	opLoadFastLoadFast: pushVariables, opLoadFastBorrowLoadFastBorrow: pushVariables,
	opLoadGlobal: pushGlobal, opLoadAttr: pushMethod,
	opStoreFast: storeVariable, opStoreFastStoreFast: storeVariables, opPopTop: popValue, opPopIter: popValue,
	opForIter: nextInRange, opBinaryOp: intsOperation, opCompareOp: intsComparison,
}

// uncounted takes the counts of constants that have no head.
var uncounted objects.ObjectHead

// findShortcuts fills in the rest of each instruction.
func (c *Code) findShortcuts() {
	code := c.instructions
	for at := range code {
		in := &code[at]
		in.shortcut, in.then = shortcuts[in.op], int32(at)+int32(in.size)
		switch in.op {
		case opJumpForward:
			in.then += in.arg
		case opJumpBackward, opJumpBackwardNoInterrupt:
			in.then -= in.arg
		case opPopJumpIfTrue, opPopJumpIfFalse:
			in.arg += in.then
		case opResume:
			if in.arg&objects.ResumeOpargLocationMask >= objects.ResumeAfterYieldFrom {
				in.shortcut = jump // vm.Resume would do nothing.
			}
		case opLoadAttr:
			if in.arg&1 == 0 {
				in.shortcut = notSimple
			}
		case opLoadConst:
			in.constant = c.consts.items[in.arg]
		case opLoadSmallInt:
			in.constant = &smallInts[in.arg+5]
		}
		if in.head = headOf(in.constant); in.head == nil {
			in.head = &uncounted
		}
	}
	for at := range code {
		in := &code[at]
		for int(in.then) < len(code) && code[in.then].shortcut == jump {
			in.then = code[in.then].then
		}
		if in.start = int32(at); in.shortcut == jump {
			in.start = in.then
		}
		if _, isInt := in.constant.(*Int); isInt && code[in.then].op == opBinaryOp {
			in.shortcut = constantOperation
		} else if isInt && code[in.then].op == opCompareOp {
			in.shortcut = constantComparison
		}
	}
}

// runSimple runs instructions until it meets one that it cannot, and returns that and
// its place. It stores the frame's position only where a finalizer might look at it.
func (f *frame) runSimple(at int) (int, *instruction) {
	code, slots, top := f.code.instructions, f.slots, f.top
	for {
		in := &code[at]
		switch in.shortcut {
		case jump:
		case jumpUnlessDue:
			if len(tracked) >= collectAt {
				goto stop
			}
		case jumpIfTrue, jumpIfFalse:
			if top--; slots[top].(objects.Constant) == True == (in.shortcut == jumpIfTrue) {
				at = int(in.arg)
				continue
			}

		case constantComparison:
			if a, ok := slots[top-1].(*Int); ok {
				b := in.constant.(*Int)
				in = &code[in.then]
				slots[top-1] = newBool(compareInts(in.arg, a.n, b.n))
				a.decref()
				break
			}
			fallthrough
		case pushConstant:
			in.head.Refcnt++
			slots[top] = in.constant
			top++
		case constantOperation:
			if a, ok := slots[top-1].(*Int); ok {
				if n, ok := intOperation(operator(code[in.then].arg), a.n, in.constant.(*Int).n); ok {
					if in = &code[in.then]; !a.reuse(n) {
						a.decref()
						slots[top-1] = newInt(n)
					}
					break
				}
			}
			in.head.Refcnt++
			slots[top] = in.constant
			top++
		case intsOperation, intsComparison:
			a, ok := slots[top-2].(*Int)
			b, bothAreInts := slots[top-1].(*Int)
			if !ok || !bothAreInts {
				goto stop
			} else if in.shortcut == intsComparison {
				slots[top-2] = newBool(compareInts(in.arg, a.n, b.n))
				a.decref()
			} else if n, ok := intOperation(operator(in.arg), a.n, b.n); !ok {
				goto stop
			} else if !a.reuse(n) {
				a.decref()
				slots[top-2] = newInt(n)
			}
			b.decref()
			top--
		case nextInRange:
			it, ok := slots[top-1].(*RangeIterator)
			if !ok || it.left == 0 {
				goto stop
			}
			slots[top] = newInt(it.advance())
			top++

		case pushVariable:
			o := slots[in.arg]
			slots[top], top = o, top+1
			if i, ok := o.(*Int); ok {
				i.Refcnt++
			} else {
				incref(o)
			}
		case pushVariables:
			slots[top], slots[top+1] = slots[in.arg>>4], slots[in.arg&15]
			incref(slots[top])
			incref(slots[top+1])
			top += 2
		case pushGlobal:
			n := &f.code.names[in.arg>>1]
			if n.globalVersion != globalsVersion {
				goto stop
			}
			slots[top] = *n.global
			incref(slots[top])
			if top++; in.arg&1 != 0 {
				slots[top] = nil
				top++
			}
		case pushMethod:
			n := &f.code.names[in.arg>>1]
			if n.method == nil || n.method.owner != generatorTypeOf(slots[top-1]) {
				goto stop
			}
			slots[top-1], slots[top] = n.method, slots[top-1]
			top++

		case storeVariable:
			top--
			old := slots[in.arg]
			slots[in.arg] = slots[top]
			if i, ok := old.(*Int); ok {
				i.decref()
			} else if old != nil {
				f.InstrPtr, f.top = at, top
				decref(old)
			}
		case storeVariables:
			f.InstrPtr, f.top, top = at, top, top-2
			setRef(&slots[in.arg>>4], f.pop())
			setRef(&slots[in.arg&15], f.pop())
		case popValue:
			top--
			if _, ok := slots[top].(objects.Constant); !ok {
				f.InstrPtr, f.top = at, top
				decref(slots[top])
			}
		default:
			goto stop
		}
		at = int(in.then)
		continue

	stop:
		f.top = top
		return at, in
	}
}

// compareInts reads COMPARE_OP's argument, whose low bits say which of less, greater
// and equal make it true.
func compareInts(arg int32, a, b int) bool {
	if a < b {
		return arg&2 != 0
	} else if a > b {
		return arg&4 != 0
	}
	return arg&8 != 0
}
