// Package promises tests that what worked with the release still works.
package promises
