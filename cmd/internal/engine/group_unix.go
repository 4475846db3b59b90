//go:build unix

package engine

import (
	"os/exec"
	"syscall"
)

// startGroup starts a command in a process group of its own, and returns what kills that.
func startGroup(command *exec.Cmd) (kill func(), err error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(command.SysProcAttr)
	return func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Process.Kill() // It may have left its group.
	}, command.Start()
}
