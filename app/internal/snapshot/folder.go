// Package snapshot keeps copies of the state as files, and hands them out in chunks.
//
// A file is named after its height. It holds the store's export, which starts with
// its own format version, then the SHA-256 of each chunk of that, then the number of
// chunks in four bytes.
package snapshot

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// ChunkSize is small enough to cross a slow link before CometBFT asks again.
	ChunkSize = 1 << 20
	// Lag is how many blocks must follow a snapshot before a node can check it.
	Lag = 2

	// A snapshot that a peer has read this recently is kept past its time, so that the
	// peer can finish. At most maxLingering are kept for that reason.
	linger       = 2 * time.Minute
	maxLingering = 2

	suffix     = ".snapshot"
	partSuffix = ".part"
	countSize  = 4
)

// Snapshot describes the state at one height.
type Snapshot struct {
	Height int64
	// Hashes are those of the chunks, end to end.
	Hashes []byte

	size     int64
	lastRead time.Time
}

// Chunks returns how many chunks the snapshot has.
func (s Snapshot) Chunks() int { return len(s.Hashes) / sha256.Size }

// Holds reports whether a chunk is the snapshot's.
func (s Snapshot) Holds(index int, chunk []byte) bool {
	hash := sha256.Sum256(chunk)
	return index >= 0 && index < s.Chunks() && len(chunk) <= ChunkSize && bytes.HasPrefix(s.Hashes[index*sha256.Size:], hash[:])
}

// Folder is safe for concurrent use.
type Folder struct {
	dir   string
	mutex sync.Mutex
	held  []Snapshot // oldest first
}

// Open reads a folder, which need not exist yet, and clears it of files cut short.
func Open(dir string) (*Folder, error) {
	f := &Folder{dir: dir}
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		name, whole := strings.CutSuffix(file.Name(), suffix)
		if height, err := strconv.ParseInt(name, 10, 64); whole && err == nil && f.load(height) == nil {
			continue
		}
		if whole || strings.HasSuffix(name, partSuffix) {
			_ = os.Remove(filepath.Join(dir, file.Name())) // At worst it takes up room.
		}
	}
	return f, nil
}

func (f *Folder) path(height int64) string {
	return filepath.Join(f.dir, strconv.FormatInt(height, 10)+suffix)
}

func (f *Folder) load(height int64) error {
	file, err := os.Open(f.path(height))
	if err != nil {
		return err
	}
	defer file.Close()
	end, err := file.Seek(-countSize, io.SeekEnd)
	if err != nil {
		return err
	}
	var chunks uint32
	if err := binary.Read(file, binary.BigEndian, &chunks); err != nil {
		return err
	}
	s := Snapshot{Height: height, size: end - int64(chunks)*sha256.Size}
	if s.size <= 0 || (s.size+ChunkSize-1)/ChunkSize != int64(chunks) {
		return fmt.Errorf("%s is cut short", file.Name())
	}
	s.Hashes = make([]byte, end-s.size)
	if _, err := file.ReadAt(s.Hashes, s.size); err != nil {
		return err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if at, found := f.find(height); !found {
		f.held = slices.Insert(f.held, at, s)
	}
	return nil
}

func (f *Folder) find(height int64) (int, bool) {
	return slices.BinarySearchFunc(f.held, height, func(s Snapshot, height int64) int { return cmp.Compare(s.Height, height) })
}

// List returns the snapshots, oldest first.
func (f *Folder) List() []Snapshot {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Clone(f.held)
}

// Scratch returns a new file, which the next Open removes if nobody else has.
func (f *Folder) Scratch() (*os.File, error) {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return nil, err
	}
	return os.CreateTemp(f.dir, "*"+partSuffix)
}

// Add keeps what export writes as the snapshot of a height.
func (f *Folder) Add(height int64, export func(io.Writer) error) error {
	file, err := f.Scratch()
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	var chunks chunkHasher
	if err = export(io.MultiWriter(file, &chunks)); err == nil {
		_, err = file.Write(chunks.trailer())
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), f.path(height)); err != nil {
		return err
	}
	return f.load(height)
}

// Chunk returns a piece of a snapshot, or nil if there is no such piece. A snapshot
// that turns out damaged is dropped, since a peer would take this node for a liar.
func (f *Folder) Chunk(height int64, index int) ([]byte, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	at, found := f.find(height)
	if !found || index < 0 || index >= f.held[at].Chunks() {
		return nil, nil
	}
	s := &f.held[at]
	s.lastRead = time.Now()
	start := int64(index) * ChunkSize
	chunk := make([]byte, min(ChunkSize, s.size-start))
	file, err := os.Open(f.path(height))
	if err == nil {
		_, err = file.ReadAt(chunk, start)
		_ = file.Close()
	}
	if err == nil && s.Holds(index, chunk) {
		return chunk, nil
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF) {
		err = errors.Join(fmt.Errorf("%s was damaged, and is dropped", f.path(height)), f.remove(at))
	}
	return nil, err
}

// Trim removes the oldest snapshots down to keep, but never the last one that is old
// enough to be checked.
func (f *Folder) Trim(keep int) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for len(f.held) > max(keep, 1) && f.held[1].Height+Lag <= f.held[len(f.held)-1].Height {
		if time.Since(f.held[0].lastRead) < linger && len(f.held) <= keep+maxLingering {
			break
		}
		if err := f.remove(0); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) remove(at int) error {
	err := os.Remove(f.path(f.held[at].Height))
	f.held = slices.Delete(f.held, at, at+1)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// chunkHasher hashes a stream, ChunkSize bytes at a time.
type chunkHasher struct{ chunk, hashes []byte }

func (h *chunkHasher) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		if len(h.chunk) == ChunkSize {
			h.endChunk()
		}
		taken := min(len(rest), ChunkSize-len(h.chunk))
		h.chunk, rest = append(h.chunk, rest[:taken]...), rest[taken:]
	}
	return len(data), nil
}

func (h *chunkHasher) endChunk() {
	hash := sha256.Sum256(h.chunk)
	h.chunk, h.hashes = h.chunk[:0], append(h.hashes, hash[:]...)
}

func (h *chunkHasher) trailer() []byte {
	h.endChunk()
	return binary.BigEndian.AppendUint32(h.hashes, uint32(len(h.hashes)/sha256.Size))
}
