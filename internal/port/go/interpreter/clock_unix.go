//go:build unix

package main

import "syscall"

// processTime is the CPU time so far, in seconds, that of Go's collector included.
func processTime() float64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}
