package storage

import "belay/backend/platform/sensitive"

// Rules are the user's say in what is saved.
type Rules struct {
	// Cap bounds the space that the store does not share with the repository, in bytes.
	Cap int64
	// Include and Exclude are exceptions to the rule for ignored files. Exclude wins.
	Include, Exclude sensitive.Patterns
}

// DefaultRules are for a store that is given none.
func DefaultRules() Rules { return Rules{Cap: 2 << 30} }
