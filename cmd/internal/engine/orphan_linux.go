package engine

import "syscall"

// dieWithParent ends an engine even if this program is killed outright.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
