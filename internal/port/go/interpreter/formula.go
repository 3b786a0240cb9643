// Working out a run of arithmetic on ints with no objects in between. It is only for
// speed, and nothing here is particular to generators.

package main

import "slices"

// A formula is a run of instructions such as `(total*31 + value) % 1000`, which starts
// with a variable or a value on the stack, and applies each operation to the result so far.
type formula struct {
	first int // a slot
	terms []term
	// top is the top of the stack, once the operands that are there have been taken.
	top int
	// comparison is the argument of COMPARE_OP if the last operation is that, and else 0.
	comparison int
	// next is the instruction after the last operation.
	next *instruction
}

type term struct {
	op operator
	// The operand is in a slot, or if that is negative, is the constant.
	slot     int32
	constant int
}

// comparing is the operator of a term that is compared. It is the first number past the
// real ones, since a term has `+` for `+=`.
const comparing = inplace

const longestFormula = 8

// findFormula returns the longest formula that starts at an instruction, or nil. The
// stack has the same top whenever that instruction runs.
func findFormula(in *instruction, top int) (found *formula) {
	var terms []term
	for used := 1; len(terms) <= used+1 && used < longestFormula; in = in.next {
		switch in.op {
		case opLoadFast:
			terms = append(terms, term{slot: int32(in.arg)})
		case opBinaryOp, opCompareOp:
			for found == nil && len(terms) < 2 {
				top--
				terms = slices.Insert(terms, 0, term{slot: int32(top)})
			}
			if len(terms) != used+1 || terms[0].slot < 0 || in.op == opBinaryOp && operator(in.arg) == subscripting {
				return found
			}
			found = &formula{int(terms[0].slot), terms[1:], top, 0, in.next}
			if in.op == opCompareOp {
				terms[used].op, found.comparison = comparing, in.arg
				return found
			}
			terms[used].op = operator(in.arg) % inplace
			used++
		default:
			constant, ok := in.constant.(*Int)
			if !ok {
				return found
			}
			terms = append(terms, term{slot: -1, constant: constant.n})
		}
	}
	return found
}

// isTest reports whether a formula only compares a variable and jumps, as `if n < 2` does.
func (formula *formula) isTest(top int) bool {
	return len(formula.terms) == 1 && formula.top == top && formula.decidesJump()
}

func (formula *formula) decidesJump() bool {
	jump := formula.next.op
	return formula.comparison != 0 && (jump == opPopJumpIfTrue || jump == opPopJumpIfFalse)
}

// test is run, but quicker, for such a formula.
func (formula *formula) test(f *frame) *instruction {
	t := formula.terms[0]
	if t.slot >= 0 {
		b, ok := f.Slots[t.slot].(*Int)
		if !ok {
			return nil
		}
		t.constant = b.n
	}
	if a, ok := f.Slots[formula.first].(*Int); ok {
		return formula.next.branch(compareInts(formula.comparison, a.n, t.constant) != 0)
	}
	return nil
}

// run returns the instruction to go on with. It does nothing and returns nil unless every
// operand and every result is an int.
func (formula *formula) run(f *frame) *instruction {
	first, ok := f.Slots[formula.first].(*Int)
	if !ok {
		return nil
	}
	a := first.n
	for _, t := range formula.terms {
		b := t.constant
		if t.slot >= 0 {
			operand, ok := f.Slots[t.slot].(*Int)
			if !ok {
				return nil
			}
			b = operand.n
		}
		switch {
		// A sum has overflowed if its sign is that of neither operand, and a difference likewise.
		case t.op == add && ((a+b)^a)&((a+b)^b) >= 0:
			a += b
		case t.op == remainder && a >= 0 && b > 0:
			a %= b
		case t.op == multiply && a == int(int32(a)) && b == int(int32(b)):
			a *= b
		case t.op == subtract && (a^b)&((a-b)^a) >= 0:
			a -= b
		case t.op == comparing:
			a = compareInts(formula.comparison, a, b)
		case t.op == floorDivide && a >= 0 && b > 0:
			a /= b
		default:
			return nil
		}
	}
	for f.Top > formula.top {
		f.pop().(*Int).drop()
	}

	next := formula.next
	if formula.comparison != 0 {
		if formula.decidesJump() {
			return next.branch(a != 0)
		}
		f.push(newBool(a != 0))
	} else if f.reuseInt(a, next) {
		return next.next.unlessIdle()
	} else {
		f.push(newInt(a))
	}
	return next
}

// compareInts reads COMPARE_OP's argument, whose bits 1, 2 and 3 are the result for
// less, greater and equal.
func compareInts(arg, a, b int) int {
	if a < b {
		return arg >> 1 & 1
	} else if a > b {
		return arg >> 2 & 1
	}
	return arg >> 3 & 1
}

// reuseInt reports whether it has done the work of an instruction that would store n. It
// can if nothing else holds the variable's old int.
func (f *frame) reuseInt(n int, store *instruction) bool {
	if store.op == opStoreFast {
		if old, ok := f.Slots[store.arg].(*Int); ok && old.Refcnt == 1 && !isSmall(n) {
			old.n = n
			return true
		}
	}
	return false
}
