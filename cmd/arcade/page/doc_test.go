// Package page tests the page in headless Chromium, and skips without one.
package page
