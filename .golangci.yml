version: "2"

run:
  build-tags: [realmodel, system]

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
          files: ["!$test", "!**/backend/git/internal/run/**", "!**/backend/gittest/**", "!**/backend/desktop/**"]
          deny:
            - { pkg: os/exec, desc: "only git/internal/run starts git, and desktop the user's tools" }
        only-mcp-speaks-mcp:
          list-mode: lax
          files: ["!**/backend/agent/mcp/**"]
          deny:
            - { pkg: github.com/modelcontextprotocol, desc: only agent/mcp imports the SDK }
        only-assistant-calls-models:
          list-mode: lax
          files: ["!**/backend/agent/assistant/**"]
          deny:
            - { pkg: github.com/openai, desc: only agent/assistant imports openai-go }
        app:
          list-mode: strict
          files: ["**/app/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/wailsapp/wails/v2
            - belay/backend/agent
            - belay/backend/askpass
            - belay/backend/compare
            - belay/backend/conflict
            - belay/backend/desktop
            - belay/backend/diff
            - belay/backend/fault
            - belay/backend/git$
            - belay/backend/governed
            - belay/backend/history
            - belay/backend/message
            - belay/backend/plan
            - belay/backend/protect
            - belay/backend/recovery
            - belay/backend/secrets
            - belay/backend/sensitive
            - belay/backend/settings
            - belay/backend/socket
            - belay/backend/watch
            - belay/backend/workspace
            - belay/backend/worktrees
        cli:
          list-mode: strict
          files: ["**/app/cli/**", "!$test"]
          allow:
            - $gostd
            - github.com/spf13/cobra
            - golang.org/x
            - belay/backend/agent
            - belay/backend/askpass
            - belay/backend/fault
            - belay/backend/git$
            - belay/backend/gittool
            - belay/backend/ops
            - belay/backend/plan
            - belay/backend/protect
            - belay/backend/recovery
            - belay/backend/settings
            - belay/backend/snapshot
            - belay/backend/socket
            - belay/backend/workspace
        gittool:
          list-mode: strict
          files: ["**/backend/{gittool,governed}/**", "!$test"]
          allow:
            - $gostd
            - belay/backend/agent/gitcall
            - belay/backend/agent/policy
            - belay/backend/fault
            - belay/backend/git$
            - belay/backend/governed
            - belay/backend/ops
            - belay/backend/plan
            - belay/backend/settings
            - belay/backend/socket
            - belay/backend/workspace
        workspace:
          list-mode: strict
          files: ["**/backend/workspace/**", "!$test"]
          allow:
            - $gostd
            - golang.org/x
            - belay/backend/agent/policy
            - belay/backend/agent/tools
            - belay/backend/askpass
            - belay/backend/compare
            - belay/backend/disk
            - belay/backend/fault
            - belay/backend/git$
            - belay/backend/git/write
            - belay/backend/history
            - belay/backend/message
            - belay/backend/ops
            - belay/backend/plan
            - belay/backend/protect
            - belay/backend/queue
            - belay/backend/recovery
            - belay/backend/settings
            - belay/backend/worktrees
        ops:
          list-mode: strict
          files: ["**/backend/ops/**", "!$test"]
          allow:
            - $gostd
            - belay/backend/compare
            - belay/backend/conflict
            - belay/backend/disk
            - belay/backend/fault
            - belay/backend/git$
            - belay/backend/git/write
            - belay/backend/graph
            - belay/backend/history
            - belay/backend/message
            - belay/backend/plan
            - belay/backend/recovery
            - belay/backend/sensitive
        recovery:
          list-mode: strict
          files: ["**/backend/recovery/**", "!$test"]
          allow:
            - $gostd
            - github.com/gofrs/flock
            - github.com/moby/sys/atomicwriter
            - golang.org/x/sync
            - belay/backend/disk
            - belay/backend/fault
            - belay/backend/git
            - belay/backend/message
        git:
          list-mode: strict
          files: ["**/backend/git/**", "!$test"]
          allow: [$gostd, golang.org/x, github.com/moby/sys/atomicwriter, belay/backend/fault, belay/backend/git]
        agent:
          list-mode: strict
          files: ["**/backend/agent/**", "!$test"]
          allow:
            - $gostd
            - github.com/google/jsonschema-go
            - github.com/hashicorp/golang-lru
            - github.com/modelcontextprotocol/go-sdk
            - github.com/openai/openai-go
            - github.com/zricethezav/gitleaks
            - golang.org/x
            - belay/backend/agent
            - belay/backend/diff
            - belay/backend/fault
            - belay/backend/git$
            - belay/backend/message
            - belay/backend/plan
            - belay/backend/sensitive
            - belay/backend/snapshot
            - belay/backend/worktrees
        readers:
          list-mode: strict
          files: ["**/backend/{askpass,compare,conflict,desktop,disk,history,plan,queue,secrets,sensitive,settings,snapshot,socket,watch}/**", "!$test"]
          allow:
            - $gostd
            - github.com/Microsoft/go-winio
            - github.com/anmitsu/go-shlex
            - github.com/bmatcuk/doublestar
            - github.com/fsnotify/fsnotify
            - github.com/gofrs/flock
            - github.com/moby/sys/atomicwriter
            - github.com/sergi/go-diff
            - github.com/zalando/go-keyring
            - golang.org/x
            - belay/backend/diff
            - belay/backend/disk
            - belay/backend/fault
            - belay/backend/git$
            - belay/backend/graph
            - belay/backend/history
            - belay/backend/message
            - belay/backend/sensitive
            - belay/backend/snapshot
        pure:
          list-mode: strict
          files: ["**/backend/{diff,fault,graph,message}/**", "!$test"]
          allow: [$gostd, github.com/sergi/go-diff, golang.org/x/text, belay/backend/message]
