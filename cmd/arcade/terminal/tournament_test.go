//go:build unix

package terminal

import "testing"

func TestPlayersAreLedThroughATournament(t *testing.T) {
	h, _ := playingHome(t, "org,alice,bob")
	h.Run("tournament", "create", "tictactoe", "--name", "Friday blitz", "--clock", "30m+0s", "--first-move", "20m", "--as", "org")
	alice := inTerminal(h, "play", "tictactoe", "--tournament", "1", "--as", "alice")
	alice.see("You are in")
	watcher := inTerminal(h, "tournament", "show", "1", "--watch")

	// Bob joins from the menu, and wanders off to read the rules.
	bob := inTerminal(h, "play", "--as", "bob")
	bob.on(`7\. Tournaments`, "7")
	bob.on(`Friday blitz +tictactoe`, "1")
	bob.on(`\+ join`, "+")
	bob.on("You are in", "qq2")
	bob.see("Rules · which game")
	watcher.see("Entered, 2 of at most 141: alice, bob")
	h.Run("tournament", "start", "1", "--as", "org")
	bob.on("Your match in tournament 1 has begun", "\x14")
	bob.see(`(?s)tournament 1, round 1.*20:00 / 30:00.*The first move has a limit`)
	watcher.on(`alice .* v bob, 0 moves`, "\r")
	watcher.see(`(?s)tournament 1, round 1.*to move`)

	// An abort in a pause decides nothing.
	h.Run("tournament", "pause", "1", "--as", "org")
	alice.on("~ abort", "~")
	bob.on("alice offers to abort", "y")
	watcher.see(`Paused: round 1 of 1, 0 of 2 games decided, 0 in play`)
	alice.see(`You hold rank 1 of 2. Paused`)
	h.Run("tournament", "resume", "1", "--as", "org")

	// The second game opens by itself, and whoever steps out of it is led back.
	side := alice.see(`([XO]) +alice \(you\)`)
	alice.on("! resign", "!y")
	watcher.see(`1 +bob +1 .* v alice`)
	alice.on(side+` +bob`, keyEsc)
	alice.on("Leave the match", "y")
	alice.on("Your match is in play", "m")
	alice.on("! resign", "!y")
	for _, x := range []*terminal{alice, watcher} {
		x.ends(0)
		x.see(`(?s)1 bob +x +2.*Finished. bob wins.`)
	}
	bob.on(`You hold rank 1 of 2. Finished`, "c")
	bob.see(`2 alice +0 +x`)
}
