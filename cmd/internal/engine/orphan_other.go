//go:build unix && !linux

package engine

import "syscall"

// dieWithParent has no means here. An orphaned engine finds its input closed.
func dieWithParent(*syscall.SysProcAttr) {}
