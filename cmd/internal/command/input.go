package command

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/arcade/arcade/internal/text"
)

// OpenInput opens a file that a user named, or standard input for "-".
func (env *Env) OpenInput(name string) (io.ReadCloser, error) {
	if name != "-" {
		return os.Open(name)
	}
	// Nothing cuts a read of a terminal short, so Ctrl-C ends a pipe in front of it.
	reader, writer := io.Pipe()
	context.AfterFunc(env.Ctx, func() { writer.CloseWithError(env.Ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, env.Stdin)
		writer.CloseWithError(err)
	}()
	return reader, nil
}

// ReadInput returns what openInput opens, as UTF-8.
func (env *Env) ReadInput(name string, limit int64) ([]byte, error) {
	from, err := env.OpenInput(name)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	content, err := io.ReadAll(io.LimitReader(text.NewReader(from), limit+1))
	if err == nil && int64(len(content)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d bytes", name, limit)
	}
	return content, err
}

// ReadJSON is ReadInput for JSON, which people pass on in chats: it drops a code fence around the whole.
func (env *Env) ReadJSON(name string, limit int64) ([]byte, error) {
	content, err := env.ReadInput(name, limit)
	return text.Unfence(content), err
}
