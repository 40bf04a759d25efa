package stage

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flb-redact/flb-redact/internal/options"
)

const (
	minKeyBytes      = 32
	maxKeyFileBytes  = 1 << 20
	maxRuleFileBytes = 64 << 20
)

// ReadKey returns a key file's content without the whitespace around it: 32 bytes or more.
func ReadKey(path string) ([]byte, error) {
	content, err := readFile(path, maxKeyFileBytes)
	if err != nil {
		return nil, err
	}
	key := bytes.TrimSpace(content)
	if len(key) < minKeyBytes {
		return nil, fmt.Errorf("%s: a key needs %d bytes or more; make one with: openssl rand -hex 32", path, minKeyBytes)
	}
	return key, nil
}

func optionalKey(option, path string, log *slog.Logger) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	key, err := ReadKey(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", option, err)
	}
	// A key is never decoded: stored digests and pseudonyms were made with its bytes.
	if text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), key); !bytes.Equal(text, key) {
		log.Warn(option + ": the file has a byte order mark, so its key differs from the same text saved as plain UTF-8")
	}
	return key, nil
}

func readFile(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, options.FileError(err)
	}
	defer func() { _ = f.Close() }()
	content, err := io.ReadAll(io.LimitReader(f, limit+1))
	if err == nil && int64(len(content)) > limit {
		err = fmt.Errorf("%s: over the limit of %d MiB", path, limit>>20)
	}
	return content, err
}
