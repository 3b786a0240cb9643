// The rules for the smaller layer's accessors of frames and threads.

package runtimetest

import "genmirror/objects"

func init() { rules = append(rules, accessorRules...) }

// leaves returns a generator for each way in which a frame can leave the thread's stack.
func (k *kit) leaves() []*objects.GenObject {
	yielded, returned, failed := k.suspended("delegating", k.call("plain")), k.suspended("plain"), k.suspended("plain")
	objects.GeneratorSend(returned, objects.None())
	objects.GeneratorThrow(failed, k.call("thrown"))
	return []*objects.GenObject{yielded, returned, failed}
}

// hook checks one of the accessors for the hooks of `sys.set_asyncgen_hooks`.
func (k *kit) hook(keyword string, get func(objects.ThreadRef) Object) {
	hook := k.get("arguments")
	k.setUp("set_"+keyword, hook)
	got := get(objects.ThreadStateGet())
	k.setUp("set_"+keyword, objects.None())
	k.same(got, hook)
	k.shows(get(objects.ThreadStateGet()), "nil")
}

var accessorRules = []rule{
	{"FrameGetExecutable", "returns the code, even of a finished frame", func(k *kit) {
		for _, gen := range k.leaves() {
			k.equal(objects.FrameGetExecutable(gen.Iframe).GetFlags()&objects.CoGenerator, objects.CoGenerator)
		}
	}},
	{"FrameClearExecutable", "drops the code", func(k *kit) {
		frame := k.leaves()[1].Iframe
		k.counts(objects.FrameGetExecutable(frame), -1, func() { objects.FrameClearExecutable(frame) })
	}},
	{"FrameStackPush", "puts what is sent where the frame will find it", func(k *kit) {
		value := k.call("Thing")
		k.same(k.must(objects.GeneratorSend(k.suspended("echoing"), value)), value)
	}},
	{"FrameSetPrevious", "stores what FrameGetPrevious returns", func(k *kit) {
		frame, previous := k.suspended("plain").Iframe, k.suspended("plain").Iframe
		objects.FrameSetPrevious(frame, previous)
		k.equal(objects.FrameGetPrevious(frame) == previous, true)
		objects.FrameSetPrevious(frame, nil)
		k.equal(objects.FrameGetPrevious(frame) == nil, true)
	}},
	{"FrameSetGenerator", "stores what FrameGetGenerator returns, and only borrows it", func(k *kit) {
		gen := k.suspended("plain")
		objects.FrameSetGenerator(gen.Iframe, gen)
		k.equal(objects.FrameGetGenerator(gen.Iframe) == gen, true)
		k.counts(gen, 0, func() { objects.FrameSetGenerator(gen.Iframe, nil) })
	}},

	{"ThreadStateSetCurrentFrame", "stores what ThreadStateGetCurrentFrame returns", func(k *kit) {
		tstate, frame := objects.ThreadStateGet(), k.suspended("plain").Iframe
		defer objects.ThreadStateSetCurrentFrame(tstate, objects.ThreadStateGetCurrentFrame(tstate))
		objects.ThreadStateSetCurrentFrame(tstate, frame)
		k.equal(objects.ThreadStateGetCurrentFrame(tstate) == frame, true)
	}},
	{"ThreadStateGetExcInfo", "starts as one empty item", func(k *kit) {
		item := objects.ThreadStateGetExcInfo(objects.ThreadStateGet())
		k.equal(item != nil && item.ExcValue == nil && item.PreviousItem == nil, true)
	}},
	{"ThreadStateSetExcInfo", "sets where the handled exception is looked for", func(k *kit) {
		tstate, handled := objects.ThreadStateGet(), k.failure()
		defer objects.ThreadStateSetExcInfo(tstate, objects.ThreadStateGetExcInfo(tstate))
		objects.ThreadStateSetExcInfo(tstate, &objects.ErrStackItem{PreviousItem: &objects.ErrStackItem{ExcValue: handled}})
		raised := objects.ErrGetRaisedException(objects.ErrSetNone(objects.ExcTypeError))
		k.same(k.attr(raised, "__context__"), objects.ErrGetRaisedException(handled))
	}},
	{"ThreadStateGetCoroutineOriginTrackingDepth", "returns what the program has set", func(k *kit) {
		k.setUp("track_origins", objects.LongFromLong(3))
		depth := objects.ThreadStateGetCoroutineOriginTrackingDepth(objects.ThreadStateGet())
		k.setUp("track_origins", objects.LongFromLong(0))
		k.equal(depth, 3)
	}},
	{"ThreadStateGetAsyncGenFirstiter", "returns the hook that the program has set, or nil", func(k *kit) {
		k.hook("firstiter", objects.ThreadStateGetAsyncGenFirstiter)
	}},
	{"ThreadStateGetAsyncGenFinalizer", "returns the hook that the program has set, or nil", func(k *kit) {
		k.hook("finalizer", objects.ThreadStateGetAsyncGenFinalizer)
	}},

	{"EvalFrame", "unlinks the frame and its item, however the frame leaves", func(k *kit) {
		tstate := objects.ThreadStateGet()
		frame, item := objects.ThreadStateGetCurrentFrame(tstate), objects.ThreadStateGetExcInfo(tstate)
		for _, gen := range k.leaves() {
			k.equal(objects.FrameGetPrevious(gen.Iframe) == nil && objects.FrameGetGenerator(gen.Iframe) == nil, true)
			k.equal(gen.ExcState.PreviousItem == nil, true)
		}
		k.equal(objects.ThreadStateGetCurrentFrame(tstate) == frame && objects.ThreadStateGetExcInfo(tstate) == item, true)
	}},
}
