// Package game is what a game's author writes against, and what every screen
// and validator reads a game through.
//
// A game is a pure function of its seed and its input log, and one [Game]
// value describes it. It offers modes of two kinds:
//
//   - A [BoardMode] is for two players, who extend a log of moves in turn. Its
//     author writes one function, which plays a move on a [Board].
//   - A [RunMode] is for one player, who submits a whole [Log] of inputs. Its
//     author writes a [Run], which advances one tick at a time.
//
// [BoardMode.Versus] turns the first kind into the second, against the computer.
// Screens play a run through a [Recorder] and show one through a [Playback].
//
// Both kinds draw themselves as a [View], so the terminal and the browser need
// no code of their own for a game. Package gametest checks a game in one call.
//
// Every validator executes the rules and all must agree, for ever. So rules use
// integers only, draw their chance from [Rand], and never read a clock, start a
// goroutine or range over a map. Once a chain has used them they are frozen: a
// change is a second Game with the same name and a higher Rules number.
package game
