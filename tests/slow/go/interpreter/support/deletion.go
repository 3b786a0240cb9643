package objects

// Deleted is the number of the one call that does not count, or -1.
var Deleted = -1

// Reached holds the calls that have been made.
var Reached = map[int]bool{}

func counts(n int) bool {
	Reached[n] = true
	return n != Deleted
}

func IncrefAt(n int, o Object) {
	if counts(n) {
		Incref(o)
	}
}

func DecrefAt(n int, o Object) {
	if counts(n) {
		Decref(o)
	}
}

func ErrClearAt(n int, err error) {
	if counts(n) {
		ErrClear(err)
	}
}

func NewRefAt[T Object](n int, o T) T {
	IncrefAt(n, o)
	return o
}

func NewRefItemsAt(n int, items []Object) []Object {
	if counts(n) {
		NewRefItems(items)
	}
	return items
}

// Each of these still stores, and only leaves out the decref.

func SetRefAt[T Object](n int, place *T, o T) {
	if counts(n) {
		SetRef(place, o)
	} else {
		*place = o
	}
}

func ClearAt[T Object](n int, place *T) {
	var null T
	SetRefAt(n, place, null)
}

func ClearErrorAt(n int, place *error) {
	if !counts(n) {
		*place = nil
	}
	ClearError(place)
}

func ClearItemsAt(n int, place *[]Object) {
	if !counts(n) {
		*place = nil
	}
	ClearItems(place)
}
