package policy_test

import (
	"math/rand/v2"
	"testing"

	"belay/backend/agent/policy"
)

func TestGeneratedTokensAreRedacted(t *testing.T) {
	t.Parallel()
	const (
		hex          = "0123456789abcdef"
		letters      = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
		alphanumeric = letters + "0123456789"
	)
	random := rand.New(rand.NewPCG(1, 1))
	for _, test := range []struct {
		before, prefix, alphabet string
		length                   int
	}{
		{"Authorization: Bearer ", "", alphanumeric, 40},
		{"Authorization: Bearer ", "", letters, 40},
		{`{"authorization": "bearer `, "", alphanumeric + "-_", 40},
		{`headers["Authorization"] = "Token `, "", hex, 40},
		{"Authorization: Basic ", "", alphanumeric, 32},
		{"try ", "sk-", hex, 32},
		{"try ", "sk-", alphanumeric, 48},
		{"try ", "sk-or-v1-", hex, 64},
		{`first\n`, "sk-proj-", alphanumeric + "-_", 100},
	} {
		for range 50 {
			token := []byte(test.prefix)
			for range test.length {
				token = append(token, test.alphabet[random.IntN(len(test.alphabet))])
			}
			if got := policy.Redact(test.before + string(token) + " here"); got != test.before+"[REDACTED] here" {
				t.Errorf("got %q", got)
			}
		}
	}
}

func TestPlaceholdersAndNamesAreKept(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"Authorization: Bearer YOUR_ACCESS_TOKEN_HERE",
		"Authorization: Bearer ${ACCESS_TOKEN_FOR_STAGING}",
		"Authorization: Bearer xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
		"Use Bearer authentication/authorization, as oauth2AccessToken does",
		"sk-or-v1-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
		"sk-your-openai-api-key-goes-here",
		".sk-fading-circle-bounce-delay12",
		"task-5f3c1d0a9b8e7f6a5b4c3d2e1f0a9b8c",
	} {
		if got := policy.Redact(text); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

func TestEveryValueOfAKubernetesSecretIsRedacted(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ text, want string }{
		"data before kind": {
			"data:\n  user: YQ==\n\n  pin: 'Yg=='\nkind: Secret\nmetadata:\n  name: mysecretname\n",
			"data:\n  user: [REDACTED]\n\n  pin: [REDACTED]\nkind: Secret\nmetadata:\n  name: mysecretname\n",
		},
		"a long value": {
			"kind: Secret\r\nstringData:\r\n  app.yml: |\r\n    pin: 1\r\n  b: c\r\ntype: Opaque\r\n",
			"kind: Secret\r\nstringData:\r\n  app.yml: |\r\n    [REDACTED]\r\n  b: [REDACTED]\r\ntype: Opaque\r\n",
		},
		"beside another kind": {
			"kind: ConfigMap\ndata:\n  a: b\n---\nkind: Secret\ndata: {a: b, c: d}\n",
			"kind: ConfigMap\ndata:\n  a: b\n---\nkind: Secret\ndata: {a: [REDACTED], c: [REDACTED]}\n",
		},
		"a template": {
			"kind: Secret\ndata:\n{{- if .x }}\n  a: {{ .a | b64enc }}\n  b: Yg==\n",
			"kind: Secret\ndata:\n{{- if .x }}\n  a: {{ .a | b64enc }}\n  b: [REDACTED]\n",
		},
		"in conflict": {
			"kind: Secret\ndata:\n<<<<<<< HEAD\n  a: YQ==\n=======\n  a: Yg==\n>>>>>>> side\n",
			"kind: Secret\ndata:\n<<<<<<< HEAD\n  a: [REDACTED]\n=======\n  a: [REDACTED]\n>>>>>>> side\n",
		},
		"JSON": {
			`{"kind": "Secret", "data": {"a": "x}y",` + "\n" + `"b":"Yg=="}, "metadata": {"name": "db"}}`,
			`{"kind": "Secret", "data": {"a": [REDACTED],` + "\n" + `"b":[REDACTED]}, "metadata": {"name": "db"}}`,
		},
	} {
		if got := policy.Redact(test.text); got != test.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, test.want)
		}
	}
}
