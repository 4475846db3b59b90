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
          files: ["**/x/**", "**/internal/rulebook/**", "!$test"]
          deny:
            - { pkg: github.com/cometbft, desc: the state machine does not know CometBFT }
            - { pkg: github.com/arcade/arcade/app, desc: "imports run cmd, app, x, proto" }
            - { pkg: math/rand, desc: chance comes from game.Rand }
            - { pkg: crypto/rand, desc: chance comes from game.Rand }
            - { pkg: os, desc: the state machine has no disk }
            - { pkg: net, desc: the state machine has no network }
        layers:
          files: ["**/x/**", "**/app/**", "**/proto/**"]
          deny:
            - { pkg: github.com/arcade/arcade/cmd, desc: "imports run cmd, app, x, proto" }
        helpers:
          files: ["${config-path}/internal/**"]
          deny:
            - { pkg: github.com/arcade/arcade/app, desc: every layer may import these helpers }
            - { pkg: github.com/arcade/arcade/cmd, desc: every layer may import these helpers }
        modules:
          files: ["**/x/internal/**", "!$test"]
          list-mode: lax
          allow: [github.com/arcade/arcade/x/internal/chain, github.com/arcade/arcade/x/internal/glicko]
          deny:
            - { pkg: github.com/arcade/arcade/x/internal, desc: only x/machine connects the modules }
        command-groups:
          files: ["**/cmd/internal/command/**", "!$test"]
          list-mode: lax
          allow: [github.com/arcade/arcade/cmd/internal/command/internal, github.com/arcade/arcade/cmd/internal/command/node/council]
          deny:
            - { pkg: github.com/arcade/arcade/cmd/internal/command/, desc: "what groups of commands share goes in command/internal" }
        games:
          files: ["**/app/**", "**/cmd/cli/**", "**/cmd/internal/**", "**/x/machine/**", "**/x/internal/**", "!**/app/internal/web/module/**", "!$test"]
          deny:
            - { pkg: github.com/arcade/arcade/x/gomoku, desc: only cmd/arcade and the page's module name a game }
            - { pkg: github.com/arcade/arcade/x/snake, desc: only cmd/arcade and the page's module name a game }
            - { pkg: github.com/arcade/arcade/x/tetromino, desc: only cmd/arcade and the page's module name a game }
            - { pkg: github.com/arcade/arcade/x/tictactoe, desc: only cmd/arcade and the page's module name a game }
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
      - { linters: [forbidigo], path-except: ^(x|internal/rulebook)/ }
      - { linters: [forbidigo], path: _test\.go$ }
      - { linters: [forbidigo], path: ^x/game/gametest/ }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
