// Package trust checks a chain without believing any node.
//
// Everything starts from a [Root]: the validators of a genesis, or of a header whose
// hash came by a way that you trust.
//
//	root := trust.FromGenesis(genesis)
//	reader := trust.Reader{Node: node, Root: root}
//	rows, asOf, err := reader.Read(ctx, "account/alice")
//
// A [Reader] proves rows of the latest state, [Root.Certificate] checks a file with no
// node, and an [Audit] executes the whole chain again. docs/proofs.md says what each
// proves and what it assumes.
package trust
