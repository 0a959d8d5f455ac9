package proxy

import "testing"

func TestTheSystemsProxyIsNotForTheLocalNetwork(t *testing.T) {
	t.Parallel()
	for host, want := range map[string]bool{
		"localhost": true, "::1": true, "192.168.1.5": true, "gpubox": true, "studio.local": true,
		"models.example": false, "203.0.113.7": false, "2001:db8::1": false,
	} {
		if isNearby(host) != want {
			t.Errorf("%s: want %v", host, want)
		}
	}
}
