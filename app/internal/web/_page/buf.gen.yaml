version: v2
plugins:
  - local: app/internal/web/_page/node_modules/.bin/protoc-gen-es
    out: .
    opt: target=ts
