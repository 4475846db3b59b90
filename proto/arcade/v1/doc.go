// Package arcadev1 holds what travels and what is stored: transactions, actions
// and rows, generated from the schemas beside it, and the few rules about them
// that a client and a validator must share.
//
// A transaction is a [TxBody] with one or more [Action] values, sealed by [Sign].
// Whatever is refused comes back as an [*Error], whose [Code] a program can rely on:
//
//	if arcadev1.CodeOf(err) == arcadev1.Code_NOT_YOUR_TURN { … }
//
// Times are microseconds since 1970, and lengths of time are microseconds.
package arcadev1
