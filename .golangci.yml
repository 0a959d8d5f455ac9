version: "2"

run:
  build-tags: [folding, realmodel, system]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [belay]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - gocyclo
    - intrange
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  exclusions:
    presets: [std-error-handling]
  settings:
    gocyclo:
      min-complexity: 20
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports run one way: main → app → workspace → ops → recovery → git.
    # Each rule lists all that its packages may import; "$" ends an exact match.
    depguard:
      rules:
        only-run-starts-programs:
          list-mode: lax
          files: ["!$test", "!**/backend/git/internal/run/**", "!**/backend/git/gittest/**", "!**/backend/platform/{desktop,login}/**"]
          deny:
            - { pkg: os/exec, desc: "only git/internal/run starts git, desktop the user's tools, and login their shell" }
        only-mcp-speaks-mcp:
          list-mode: lax
          files: ["!**/backend/agent/mcp/**"]
          deny:
            - { pkg: github.com/modelcontextprotocol, desc: only agent/mcp imports the SDK }
        only-llm-calls-models:
          list-mode: lax
          files: ["!**/backend/agent/llm/**"]
          deny:
            - { pkg: github.com/openai, desc: only agent/llm imports openai-go }
        only-tests-use-workspacetest:
          list-mode: lax
          files: ["!$test"]
          deny:
            - { pkg: belay/backend/workspace/workspacetest, desc: "it approves plans with no person to ask" }
        app:
          list-mode: strict
          files: ["**/app/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/wailsapp/wails/v2
            - belay/backend/agent
            - belay/backend/fault
            - belay/backend/forge$
            - belay/backend/forge/connect
            - belay/backend/git$
            - belay/backend/message
            - belay/backend/plan
            - belay/backend/platform
            - belay/backend/protect
            - belay/backend/recovery
            - belay/backend/review
            - belay/backend/view
            - belay/backend/workspace
        cli:
          list-mode: strict
          files: ["**/app/cli/**", "!$test"]
          allow:
            - $gostd
            - github.com/spf13/cobra
            - github.com/spf13/pflag
            - golang.org/x
            - belay/backend/agent
            - belay/backend/fault
            - belay/backend/forge/connect
            - belay/backend/git$
            - belay/backend/gittool
            - belay/backend/ops
            - belay/backend/plan
            - belay/backend/platform
            - belay/backend/protect
            - belay/backend/recovery
            - belay/backend/review
            - belay/backend/view
            - belay/backend/workspace
        request-types:
          list-mode: strict
          files: ["**/app/request-types/**", "!$test"]
          allow:
            - $gostd
            - belay/backend/ops/all$
            - belay/backend/plan
        gittool:
          list-mode: strict
          files: ["**/backend/gittool/**", "**/backend/workspace/governed/**", "!$test"]
          allow:
            - $gostd
            - belay/backend/agent/gitcall
            - belay/backend/agent/policy
            - belay/backend/fault
            - belay/backend/git$
            - belay/backend/ops
            - belay/backend/plan
            - belay/backend/platform
            - belay/backend/workspace
        workspace:
          list-mode: strict
          files: ["**/backend/workspace/*.go", "!$test"]
          allow:
            - $gostd
            - golang.org/x
            - belay/backend/agent/feedback
            - belay/backend/agent/policy
            - belay/backend/agent/tools
            - belay/backend/fault
            - belay/backend/forge$
            - belay/backend/forge/wire
            - belay/backend/git$
            - belay/backend/git/write
            - belay/backend/message
            - belay/backend/ops
            - belay/backend/plan
            - belay/backend/platform
            - belay/backend/protect
            - belay/backend/queue
            - belay/backend/recovery
            - belay/backend/review
            - belay/backend/view
        workspacetest:
          list-mode: strict
          files: ["**/backend/workspace/workspacetest/**"]
          allow:
            - $gostd
            - belay/backend/git$
            - belay/backend/git/gittest
            - belay/backend/message
            - belay/backend/ops
            - belay/backend/plan
            - belay/backend/platform/askpass
            - belay/backend/recovery
            - belay/backend/view
            - belay/backend/workspace$
        ops:
          list-mode: strict
          files: ["**/backend/ops/**", "!$test"]
          allow:
            - $gostd
            - golang.org/x/text
            - belay/backend/fault
            - belay/backend/forge$
            - belay/backend/git$
            - belay/backend/git/write
            - belay/backend/message
            - belay/backend/ops
            - belay/backend/plan
            - belay/backend/platform/disk
            - belay/backend/platform/sensitive
            - belay/backend/platform/spelling
            - belay/backend/recovery
            - belay/backend/review$
            - belay/backend/view
        protect:
          list-mode: strict
          files: ["**/backend/protect/**", "!$test"]
          allow:
            - $gostd
            - github.com/gofrs/flock
            - github.com/pelletier/go-toml
            - github.com/tailscale/hujson
            - golang.org/x/text
            - belay/backend/fault
            - belay/backend/git$
            - belay/backend/message
            - belay/backend/platform
            - belay/backend/recovery
            - belay/backend/review/record
            - belay/backend/view/diff
        review:
          list-mode: strict
          files: ["**/backend/review/**", "!$test"]
          allow:
            - $gostd
            - github.com/gofrs/flock
            - golang.org/x
            - belay/backend/agent/feedback
            - belay/backend/fault
            - belay/backend/forge$
            - belay/backend/git$
            - belay/backend/platform/disk
            - belay/backend/platform/sharing
            - belay/backend/recovery
            - belay/backend/review
            - belay/backend/view
        forge:
          list-mode: strict
          files: ["**/backend/forge/**", "!**/backend/forge/forgetest/**", "!$test"]
          allow:
            - $gostd
            - gitea.dev/sdk
            - github.com/google/go-github
            - github.com/hashicorp/golang-lru
            - gitlab.com/gitlab-org/api/client-go
            - golang.org/x
            - belay/backend/fault
            - belay/backend/forge
            - belay/backend/git$
            - belay/backend/platform
            - belay/backend/view/diff
        recovery:
          list-mode: strict
          files: ["**/backend/recovery/**", "!$test"]
          allow:
            - $gostd
            - github.com/gofrs/flock
            - golang.org/x/sync
            - belay/backend/fault
            - belay/backend/git
            - belay/backend/message
            - belay/backend/platform/disk
            - belay/backend/platform/sensitive
            - belay/backend/platform/sharing
            - belay/backend/recovery
        git:
          list-mode: strict
          files: ["**/backend/git/**", "!**/backend/git/gittest/**", "!$test"]
          allow:
            - $gostd
            - golang.org/x
            - belay/backend/fault
            - belay/backend/git
            - belay/backend/platform/login
            - belay/backend/platform/sharing
            - belay/backend/platform/spelling
        agent:
          list-mode: strict
          files: ["**/backend/agent/**", "!$test"]
          allow:
            - $gostd
            - github.com/BobuSumisu/aho-corasick
            - github.com/google/jsonschema-go
            - github.com/hashicorp/golang-lru
            - github.com/modelcontextprotocol/go-sdk
            - github.com/openai/openai-go
            - github.com/zricethezav/gitleaks
            - golang.org/x
            - belay/backend/agent
            - belay/backend/fault
            - belay/backend/forge$
            - belay/backend/git$
            - belay/backend/message
            - belay/backend/plan
            - belay/backend/platform/proxy
            - belay/backend/platform/sensitive
            - belay/backend/view/diff
            - belay/backend/view/probe
            - belay/backend/view/worktrees
        readers:
          list-mode: strict
          files: ["**/backend/{plan,platform,queue,view}/**", "!$test"]
          allow:
            - $gostd
            - github.com/Microsoft/go-winio
            - github.com/anmitsu/go-shlex
            - github.com/bmatcuk/doublestar
            - github.com/ebitengine/purego
            - github.com/fsnotify/fsnotify
            - github.com/gen2brain/beeep
            - github.com/gofrs/flock
            - github.com/mattn/go-ieproxy
            - github.com/moby/sys/atomicwriter
            - github.com/sergi/go-diff
            - github.com/zalando/go-keyring
            - golang.org/x
            - belay/backend/fault
            - belay/backend/git$
            - belay/backend/message
            - belay/backend/platform/beat
            - belay/backend/platform/disk
            - belay/backend/platform/login
            - belay/backend/platform/sensitive
            - belay/backend/platform/sharing
            - belay/backend/platform/spelling
            - belay/backend/view
        pure:
          list-mode: strict
          files: ["**/backend/{fault,message}/**", "**/backend/view/{diff,graph}/**", "!$test"]
          allow: [$gostd, github.com/sergi/go-diff, golang.org/x/text, belay/backend/message]
