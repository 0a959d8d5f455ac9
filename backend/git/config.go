package git

import (
	"context"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// ConfigReader reads git's settings, and the identity that they give the user.
type ConfigReader struct {
	git run.Runner
}

// Setting is one line of git's config.
type Setting struct {
	// Key has its section and its last part in lower case.
	Key   RawText `json:"key"`
	Value RawText `json:"value"`
}

// Config is settings in the order in which git reads them.
type Config []Setting

// Config reads the settings whose key matches a regular expression.
func (r *ConfigReader) Config(ctx context.Context, pattern string) (Config, error) {
	return r.readConfig(ctx, pattern)
}

// BranchConfig reads each branch's section of the repository's own config file, and
// each remote's, under the name refs/remotes/REMOTE.
func (r *ConfigReader) BranchConfig(ctx context.Context) (map[RefName]Config, error) {
	config, err := r.readConfig(ctx, `^(branch|remote)\..+\.`, "--local")
	sections := map[RefName]Config{}
	for _, setting := range config {
		name := BranchRef(setting.subsection())
		if strings.HasPrefix(string(setting.Key), "remote.") {
			name = RemoteBranch.Ref(setting.subsection())
		}
		sections[name] = append(sections[name], setting)
	}
	return sections, err
}

// ConfigSection is the section that [ConfigReader.BranchConfig] keeps under this name.
func (n RefName) ConfigSection() string { return string(n.Kind()) + "." + n.Short() }

func (r *ConfigReader) readConfig(ctx context.Context, pattern string, flags ...string) (Config, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "config",
		Flags:    append(flags, "-z", "--get-regexp"),
		Operands: []string{pattern},
		Accept:   []int{1},
	})
	var config Config
	for _, record := range out.Records("\x00") {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		config = append(config, Setting{Key: RawText(key), Value: RawText(value)})
	}
	return config, err
}

// subsection is the middle of the key: "a.b" in "branch.a.b.remote".
func (s Setting) subsection() string {
	_, rest, _ := strings.Cut(string(s.Key), ".")
	return rest[:max(0, strings.LastIndexByte(rest, '.'))]
}

// All returns every value of a key.
func (c Config) All(key string) (values []string) {
	for _, setting := range c {
		if string(setting.Key) == key {
			values = append(values, string(setting.Value))
		}
	}
	return values
}

// Get returns the value that counts, or "" if there is none.
func (c Config) Get(key string) string {
	if values := c.All(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// IsOff reports whether a key is set, in any of git's spellings, to false.
func (c Config) IsOff(key string) bool {
	return slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(c.Get(key)))
}

// IsOn reports whether a boolean setting is there, and true.
func (c Config) IsOn(key string) bool { return len(c.All(key)) > 0 && !c.IsOff(key) }

// Renamed returns a branch's section as it is once the branch has been renamed.
func (c Config) Renamed(from, to RefName) Config {
	renamed := slices.Clone(c)
	for i, setting := range renamed {
		name := strings.TrimPrefix(string(setting.Key), from.ConfigSection())
		renamed[i].Key = RawText(to.ConfigSection() + name)
	}
	return renamed
}

// WithUpstream returns a branch's section with another upstream, or for a zero one, with none.
func (c Config) WithUpstream(branch RefName, upstream RemoteRef) Config {
	prefix := RawText("branch." + branch.Short())
	remote := Setting{Key: prefix + ".remote", Value: RawText(upstream.Remote)}
	merge := Setting{Key: prefix + ".merge", Value: RawText(upstream.Ref)}
	others := slices.DeleteFunc(slices.Clone(c), func(s Setting) bool {
		return s.Key == remote.Key || s.Key == merge.Key
	})
	if upstream.Remote == "" {
		return others
	}
	return append(others, remote, merge)
}
