package objects

// Object is any Python object, and nil is the C's NULL. Objects are compared
// with ==, and so are errors, which are the port's own too.
type Object any

// ObjectHead is embedded in each struct that is an object, as PyObject_HEAD is.
// Give it the methods that an Object must have, and set it up in ObjectGCNew.
type ObjectHead struct{}

// None returns Python's None. It is immortal: no reference to it is taken.
func None() Object {
	panic("not implemented")
}

// True returns Python's True, which is immortal too.
func True() Object {
	panic("not implemented")
}

// False returns Python's False, which is immortal too.
func False() Object {
	panic("not implemented")
}
