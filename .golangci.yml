version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        pure:
          files: ["**/x/**", "!$test"]
          deny:
            - { pkg: github.com/cometbft, desc: the state machine knows no engine }
            - { pkg: github.com/arcade/arcade/app, desc: "imports run cmd, app, x, proto" }
            - { pkg: math/rand, desc: chance comes from game.Rand }
            - { pkg: crypto/rand, desc: chance comes from game.Rand }
            - { pkg: os, desc: the state machine has no disk }
            - { pkg: net, desc: the state machine has no network }
        layers:
          files: ["**/x/**", "**/app/**", "**/proto/**"]
          deny:
            - { pkg: github.com/arcade/arcade/cmd, desc: "imports run cmd, app, x, proto" }
        badger:
          files: ["!**/app/internal/store/**"]
          deny:
            - { pkg: github.com/dgraph-io/badger, desc: only the store knows Badger }
    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: '^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$', msg: the state machine has no clock }
  exclusions:
    presets: [std-error-handling]
    rules:
      - { linters: [forbidigo], path-except: ^x/ }
      - { linters: [forbidigo], path: _test\.go$ }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
