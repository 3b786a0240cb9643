//go:build pydebug

package objects

// ChecksInvariants reports whether the build tag pydebug is set.
const ChecksInvariants = true
