package main

import "syscall"

// processTime is the CPU time so far, in seconds, that of Go's collector included.
func processTime() float64 {
	var created, exited, kernel, user syscall.Filetime
	process, _ := syscall.GetCurrentProcess()
	syscall.GetProcessTimes(process, &created, &exited, &kernel, &user)
	ticks := func(t syscall.Filetime) float64 { return float64(t.HighDateTime)*(1<<32) + float64(t.LowDateTime) }
	return (ticks(kernel) + ticks(user)) / 1e7
}
