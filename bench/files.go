package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/flb-redact/flb-redact/bench/corpus"
	"github.com/flb-redact/flb-redact/registry"
)

// files writes into the scratch folder, and keeps the errors for one check at the end.
type files struct {
	folder string
	err    error
}

// write replaces a file in one step, unless it has that content: a running host would read it again.
func (f *files) write(name string, content []byte) string {
	path := filepath.Join(f.folder, name)
	if old, err := os.ReadFile(path); err != nil || !bytes.Equal(old, content) {
		f.err = errors.Join(f.err, os.WriteFile(path+".new", content, 0o600), os.Rename(path+".new", path))
	}
	return path
}

func (f *files) secrets(secrets []registry.Secret) string {
	values := map[string]string{}
	for _, secret := range secrets {
		values[secret.Name] = secret.Value
	}
	content, err := json.Marshal(values)
	f.err = errors.Join(f.err, err)
	return f.write(fmt.Sprintf("secrets-%d.json", len(secrets)), content)
}

// repeated is the lines as a file, over and over to about so many bytes.
func repeated(lines []string, size int) []byte {
	once := corpus.Join(lines, true).Buffer
	return bytes.Repeat(once, max(1, size/len(once)))
}
