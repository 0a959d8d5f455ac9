package llm

import "math"

const (
	// rivalTokens is how many of the likeliest tokens a server is asked for, at each place.
	rivalTokens = 3
	// nearOdds is how likely a token must be, beside the one that was taken, to be a near miss.
	nearOdds = 0.7
)

// token is one of an answer, with the likeliest that could have stood in its place.
type token struct {
	Text    string  `json:"token"`
	Logprob float64 `json:"logprob"`
	Rivals  []token `json:"top_logprobs"`
}

func nearMisses(tokens []token) (misses []string) {
	var before string
	for _, taken := range tokens {
		for _, rival := range taken.Rivals {
			if rival.Text != taken.Text && math.Exp(rival.Logprob-taken.Logprob) >= nearOdds {
				misses = append(misses, before+rival.Text)
			}
		}
		before += taken.Text
	}
	return misses
}
