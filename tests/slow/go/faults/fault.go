package objects

// Seeded is the number of the one fault that is switched on, or -1.
var Seeded = -1

// Reached holds the faults that the code has passed.
var Reached = map[int]bool{}

// Passes counts the places for a fault that one call has passed.
var Passes int

// Fault reports whether a fault is switched on. A fault can make a loop endless,
// which go test would catch by its timeout, so this fails such a call sooner.
func Fault(n int) bool {
	Reached[n] = true
	if Passes++; Passes > 1_000_000 {
		panic("the call does not end")
	}
	return n == Seeded
}

// Force returns a condition, or else the value that a fault forces on it.
func Force(n int, forced, condition bool) bool {
	if Fault(n) {
		return forced
	}
	return condition
}

// Lose resets a variable, if the fault is switched on.
func Lose[T any](n int, variable *T) {
	if Fault(n) {
		var zero T
		*variable = zero
	}
}
