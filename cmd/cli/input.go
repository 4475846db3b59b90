package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, encoding.BOMOverride(transform.Nop)), limit+1))
	if err == nil && int64(len(text)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d bytes", name, limit)
	}
	return text, err
}
