// Package network tests nodes that are founded, joined, upgraded, killed and cut off.
package network
