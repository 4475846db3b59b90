// Package commands tests the program one command at a time, with its bots, its
// routes and its docs.
package commands
