// Package terminal tests full-screen play, in a pseudo-terminal.
package terminal
