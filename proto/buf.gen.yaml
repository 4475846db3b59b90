version: v2
plugins:
  - local: [go, tool, -modfile=scripts/tools/go.mod, protoc-gen-gogofaster]
    out: proto
    opt: paths=source_relative
