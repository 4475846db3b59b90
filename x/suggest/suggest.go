// Package suggest finishes an "unknown name" message with the name that was
// probably meant, so that the chain, the routes and the commands all say it one way:
//
//	fmt.Errorf("unknown mode %q%s", typed, suggest.Hint(typed, modes))
//
// Its words are for people. A program goes by an error's code.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	maxListed = 16
	// maxTyped bounds the work of comparing a word that came from a stranger.
	maxTyped = 64
)

// Hint returns the end of a sentence about an unknown word: the nearest of the
// known names if one is near, else all of them if they are few, else nothing.
func Hint(typed string, known []string) string {
	if nearest := Nearest(typed, known); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	if len(known) == 0 || len(known) > maxListed {
		return ""
	}
	return "; choose from " + strings.Join(known, ", ")
}

// Nearest returns the known name that is a slip of the fingers away from typed,
// or the empty string.
func Nearest(typed string, known []string) string {
	if typed == "" || len(typed) > maxTyped {
		return ""
	}
	typed = strings.ToLower(typed)
	nearest, least := "", max(2, len(typed)/3)+1
	for _, name := range known {
		distance := levenshtein.ComputeDistance(typed, name)
		if len(typed) >= 3 && strings.HasPrefix(name, typed) {
			distance = 1
		}
		if distance < least && distance < len(name) {
			nearest, least = name, distance
		}
	}
	return nearest
}
