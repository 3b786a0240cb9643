//go:build !inline

package objects

// Inline reports whether the build tag inline is set. See counting_inline.go.
const Inline = false

// Incref takes a reference to o, unless o is nil.
func Incref(o Object) {
	if Memory != nil && o != nil {
		Memory.Incref(o)
	}
}

// Decref drops a reference to o, unless o is nil. Dropping the last one must
// call the Dealloc of its type.
func Decref(o Object) {
	if Memory != nil && o != nil {
		Memory.Decref(o)
	}
}

// ErrClear drops an error, which is one reference to its exception, unless it
// is nil.
func ErrClear(err error) {
	if Memory != nil && err != nil {
		Memory.Decref(ErrGetRaisedException(err))
	}
}

// HeadOf returns the head of an object that has one, or nil for nil. It is for a
// memory manager, and the translated code never calls it.
func HeadOf(o Object) *ObjectHead {
	if o == nil {
		return nil
	}
	return o.(interface{ Head() *ObjectHead }).Head()
}

// The rest is written in terms of the functions above.

// SetRef steals o, stores it, and only then drops what was there, since dropping
// can run code that reads the place.
func SetRef[T Object](place *T, o T) {
	old := *place
	*place = o
	if !isNil(old) {
		Decref(old)
	}
}

// Clear sets a field to nil, and then drops what it held.
func Clear[T Object](place *T) {
	var null T
	SetRef(place, null)
}
