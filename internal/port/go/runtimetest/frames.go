// The rules for frames, and for running them.

package runtimetest

import "genmirror/objects"

func init() { rules = append(rules, frameRules...) }

var frameRules = []rule{
	{"EvalFrame", "suspends a generator at a yield, and finishes it at a return", func(k *kit) {
		gen := k.suspended("plain")
		k.equal(gen.FrameState, objects.FrameSuspended)
		k.fails("StopIteration(True)")(objects.GeneratorSend(gen, objects.True()))
		k.equal(gen.FrameState, objects.FrameCleared)
	}},
	{"EvalFrame", "begins by raising throwflag", func(k *kit) {
		k.shows(k.must(objects.GeneratorThrow(k.suspended("guarded"), k.call("thrown"))), "'caught'")
		gen := k.suspended("plain")
		k.fails("KeyError('thrown')")(objects.GeneratorThrow(gen, k.call("thrown")))
		k.equal(gen.FrameState, objects.FrameCleared)
	}},
	{"EvalFrame", "calls StopiterationError for a StopIteration that leaves the body", func(k *kit) {
		k.fails("RuntimeError('generator raised StopIteration')")(objects.GeneratorSend(k.suspended("leaks_stop"), objects.None()))
	}},

	{"FrameStackPeek", "returns the delegate of a `yield from`", func(k *kit) {
		delegate := k.call("plain")
		gen := k.suspended("delegating", delegate)
		k.equal(gen.FrameState, objects.FrameSuspendedYieldFrom)
		k.same(objects.FrameStackPeek(gen.Iframe), delegate)
	}},
	{"GetBaseCodeUnit", "does not let close() skip a handler", func(k *kit) {
		name, oparg := objects.GetBaseCodeUnit(k.suspended("guarded").Iframe)
		k.equal(name == objects.OpResume && oparg&objects.ResumeOpargDepth1Mask != 0, false)
	}},
	{"FrameNumSlotsForCodeObject", "counts the variables and the stack", func(k *kit) {
		code := objects.GenGetCode(objects.GenCast(k.call("cluttered")))
		k.equal(objects.FrameNumSlotsForCodeObject(code) >= 2+3, true)
	}},
	{"FrameGetFrameObject", "makes a frame's object once", func(k *kit) {
		frame := k.suspended("plain").Iframe
		k.same(objects.FrameGetFrameObject(frame), objects.FrameGetFrameObject(frame))
	}},
	{"FrameGetFrameObject", lends, func(k *kit) {
		frame := k.suspended("plain").Iframe
		k.counts(objects.FrameGetFrameObject(frame), 0, func() { objects.FrameGetFrameObject(frame) })
	}},
	{"LinkFrameObject", "gives a frame object its generator, without keeping that alive", func(k *kit) {
		gen := k.suspended("plain")
		var frame Object
		k.counts(gen, 0, func() { frame = k.attr(gen, "gi_frame") })
		k.same(k.attr(frame, "f_generator"), gen)
	}},
	{"TakeOwnership", "leaves the variables with a frame object that is still held", func(k *kit) {
		held := k.call("Thing")
		gen := k.suspended("holding", held)
		frame := k.attr(gen, "gi_frame")
		k.must(objects.GeneratorClose(gen))
		k.same(k.call("held_in", frame), held)
	}},
	{"TakeOwnership", "moves the references, and takes no more", func(k *kit) {
		held := k.call("Thing")
		gen := k.suspended("holding", held)
		frame := k.attr(gen, "gi_frame")
		k.counts(held, 0, func() { k.must(objects.GeneratorClose(gen)) })
		k.counts(held, -1, func() { objects.Decref(frame) })
	}},
	{"FrameClearLocals", "drops the stack from the top, and then the variables from the last", func(k *kit) {
		k.needCounts()
		k.must(objects.GeneratorClose(k.suspended("cluttered")))
		k.logged("['top of the stack', 'bottom of the stack', 'last variable', 'first variable']")
	}},
	{"FrameTraverse", "visits the frame object, the function, the code, the variables and the stack", func(k *kit) {
		k.needCounts()
		held := k.call("plain")
		gen := k.suspended("delegating", held)
		frame, visits := k.attr(gen, "gi_frame"), map[Object]int{}
		objects.FrameTraverse(gen.Iframe, func(o Object) { visits[o]++ })
		got := [4]int{visits[frame], visits[k.get("delegating")], visits[k.attr(gen, "gi_code")], visits[held]}
		k.equal(got, [4]int{1, 1, 1, 2})
	}},
	{"GetFrameInfo", "starts at the caller of the coroutine's function", func(k *kit) {
		k.shows(k.setUp("origin"), "['make', 'origin']")
		k.shows(objects.GetFrameInfo(1_000_000), "nil")
	}},
}
