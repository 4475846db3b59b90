package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/arcade/arcade/internal/text"
)

// openInput opens a file that a user named, or standard input for "-".
func (c *call) openInput(name string) (io.ReadCloser, error) {
	if name != "-" {
		return os.Open(name)
	}
	// Nothing cuts a read of a terminal short, so Ctrl-C ends a pipe in front of it.
	reader, writer := io.Pipe()
	context.AfterFunc(c.ctx, func() { writer.CloseWithError(c.ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, c.stdin)
		writer.CloseWithError(err)
	}()
	return reader, nil
}

// readInput returns what openInput opens, as UTF-8.
func (c *call) readInput(name string, limit int64) ([]byte, error) {
	from, err := c.openInput(name)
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
