package gittest

import (
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// IsFull reports whether `make test-full` is running, and so whether a large
// test should try every case rather than a fixed sample.
func IsFull() bool { return os.Getenv("BELAY_TEST_FULL") != "" }

// Check tries a property on the same cases in every run, each named by its seed.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	CheckWith(t, cases, func(_ *testing.T, random *rapid.T) { property(random) })
}

// CheckWith also gives the property the subtest of each case, for its folders and context.
func CheckWith(t *testing.T, cases int, property func(*testing.T, *rapid.T)) {
	t.Helper()
	for seed := range cases {
		entropy := make([]byte, 1<<14)
		_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(entropy)
		t.Run("seed "+strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			rapid.MakeFuzz(func(random *rapid.T) { property(t, random) })(t, entropy)
		})
	}
}
