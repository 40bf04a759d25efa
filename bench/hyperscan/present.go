//go:build hyperscan

// Package hyperscan wraps the peer, in builds with the tag hyperscan.
package hyperscan

/*
#cgo pkg-config: libhs
#include <hs.h>
#include <stdlib.h>

static int on_match(unsigned id, unsigned long long from, unsigned long long to, unsigned flags, void *count) {
	++*(int *)count;
	return 0;
}

// The loop is in C, so that Hyperscan does not pay for a call from Go on each line.
static int count(hs_database_t *db, hs_scratch_t *scratch, char *buffer, unsigned *starts, unsigned *sizes, int texts) {
	int matches = 0;
	for (int i = 0; i < texts; i++)
		if (hs_scan(db, buffer + starts[i], sizes[i], 0, scratch, on_match, &matches) != HS_SUCCESS)
			abort();
	return matches;
}
*/
import "C"

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unsafe"
)

type database struct {
	db      *C.hs_database_t
	scratch *C.hs_scratch_t
}

// Version is the library's.
func Version() string { return strings.Fields(C.GoString(C.hs_version()))[0] }

// Compile builds a block-mode database. A large one takes long, so it is kept in a folder for the next run.
func Compile(p Patterns, folder string) (Matcher, error) {
	path := filepath.Join(folder, fmt.Sprintf("hyperscan-%.8x.db", sha256.Sum256(fmt.Append(nil, Version(), p))))
	var d database
	saved, _ := os.ReadFile(path)                                                                                                // it is built if it cannot be read
	if len(saved) == 0 || failed(C.hs_deserialize_database((*C.char)(unsafe.Pointer(&saved[0])), C.size_t(len(saved)), &d.db)) { //nolint:gocritic // cgo's own code compares a constant with itself
		if err := errors.Join(d.build(p), d.save(path)); err != nil {
			return nil, err
		}
	}
	if failed(C.hs_alloc_scratch(d.db, &d.scratch)) { //nolint:gocritic // as above
		return nil, errors.New("no scratch space for Hyperscan")
	}
	return d, nil
}

func failed(status C.hs_error_t) bool { return status != C.HS_SUCCESS }

func (d *database) build(p Patterns) error {
	var texts []*C.char
	var sizes []C.size_t
	var flags, ids []C.uint
	add := func(text string, flag C.uint) {
		texts, sizes, flags, ids = append(texts, C.CString(text)), append(sizes, C.size_t(len(text))), append(flags, flag), append(ids, C.uint(len(ids)))
	}
	for _, literal := range p.Literals {
		if len(p.Expressions) > 0 {
			literal = regexp.QuoteMeta(literal)
		}
		add(literal, C.HS_FLAG_CASELESS)
	}
	for _, expression := range p.Expressions {
		add(expression, 0)
	}
	var db *C.hs_database_t
	var failure *C.hs_compile_error_t
	if len(p.Expressions) > 0 {
		C.hs_compile_multi(&texts[0], &flags[0], &ids[0], C.uint(len(ids)), C.HS_MODE_BLOCK, nil, &db, &failure) //nolint:gocritic // as above
	} else {
		C.hs_compile_lit_multi(&texts[0], &flags[0], &ids[0], &sizes[0], C.uint(len(ids)), C.HS_MODE_BLOCK, nil, &db, &failure) //nolint:gocritic // as above
	}
	for _, text := range texts {
		C.free(unsafe.Pointer(text))
	}
	if d.db = db; db == nil {
		return fmt.Errorf("pattern %d of Hyperscan's: %s", failure.expression, C.GoString(failure.message))
	}
	return nil
}

func (d *database) save(path string) error {
	var content *C.char
	var size C.size_t
	if failed(C.hs_serialize_database(d.db, &content, &size)) { //nolint:gocritic // as above
		return errors.New("no database of Hyperscan's to save")
	}
	defer C.free(unsafe.Pointer(content))
	return os.WriteFile(path, C.GoBytes(unsafe.Pointer(content), C.int(size)), 0o600)
}

func (d database) Prepare(buffer []byte, texts [][]byte) func() int {
	starts, sizes := make([]C.uint, len(texts)), make([]C.uint, len(texts))
	for i, text := range texts {
		starts[i], sizes[i] = C.uint(cap(buffer)-cap(text)), C.uint(len(text))
	}
	return func() int {
		return int(C.count(d.db, d.scratch, (*C.char)(unsafe.Pointer(&buffer[0])), &starts[0], &sizes[0], C.int(len(texts))))
	}
}
