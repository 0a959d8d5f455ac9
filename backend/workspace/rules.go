package workspace

import (
	"path/filepath"

	"belay/backend/agent/policy"
	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/platform/settings"
)

// ErrNoRules keeps agents out while the settings cannot be read, since they may
// name more secret files.
const ErrNoRules fault.Code = "no_rules"

// AgentRules are the settings that bind every agent. It takes the results of
// loading them.
func AgentRules(loaded settings.Settings, err error) (tools.Rules, error) {
	if err != nil {
		cause := fault.From(err).Message
		if path, isNamed := cause.Values["path"]; isNamed {
			cause.Values["path"] = filepath.Base(path) // an agent is told no absolute path
		}
		return tools.Rules{}, &fault.Error{Code: ErrNoRules, Message: ErrNoRules.With().Message.About(cause)}
	}
	return tools.Rules{Policy: policy.Policy{ShareContent: true, Secrets: loaded.SecretPatterns}, Probe: loaded.Probe.Limits()}, nil
}

// LoadAgentRules is [AgentRules] for a process that has no window.
func LoadAgentRules() (tools.Rules, error) {
	home, err := settings.FindHome()
	if err != nil {
		return AgentRules(settings.Defaults(), nil) // a service account may have none
	}
	return AgentRules(home.Settings().Load())
}
