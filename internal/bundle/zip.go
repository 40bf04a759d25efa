package bundle

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/mholt/archives"
)

const zipEntryMagic = "PK\x03\x04"

var errUnlisted = errors.New("its directory does not list what it starts with: it was cut short, or joined with another")

// wholeZip refuses a zip whose directory, which is at its end, belongs to another zip in it or after it.
type wholeZip struct{}

func (wholeZip) Extract(ctx context.Context, archive io.Reader, handle archives.FileHandler) error {
	const headerBytes, nameLengthAt, extraLengthAt = 30, 26, 28
	whole := archive.(*io.SectionReader)
	directory, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return err
	}
	header := make([]byte, headerBytes)
	if _, err := whole.ReadAt(header, 0); err == nil && bytes.HasPrefix(header, []byte(zipEntryMagic)) {
		first := headerBytes + int64(binary.LittleEndian.Uint16(header[nameLengthAt:])) + int64(binary.LittleEndian.Uint16(header[extraLengthAt:]))
		if !slices.ContainsFunc(directory.File, func(f *zip.File) bool {
			offset, _ := f.DataOffset()
			return offset == first
		}) {
			return errUnlisted
		}
	}
	return archives.Zip{}.Extract(ctx, whole, handle)
}

type zipPacker struct{ *zip.Writer }

func newZipPacker(out io.Writer) packer { return zipPacker{zip.NewWriter(out)} }

// begin packs the member as a zip of its own, which any core can do, and whose entry is then copied as it is.
func (p zipPacker) begin(m member, content *spool) (io.Writer, func() error) {
	header := &zip.FileHeader{Name: m.name, Modified: m.modified}
	header.SetMode(m.mode & (fs.ModeType | fs.ModePerm))
	if m.hasContent() && !m.stored {
		header.Method = zip.Deflate
	}
	if m.mode.IsDir() && !strings.HasSuffix(m.name, "/") {
		header.Name += "/"
	}
	single := zip.NewWriter(content)
	entry, err := single.CreateHeader(header)
	if err != nil {
		return io.Discard, func() error { return err }
	}
	return entry, func() error {
		if _, err := io.WriteString(entry, m.target); err != nil {
			return err
		}
		if err := single.Close(); err != nil {
			return err
		}
		packed, err := zip.NewReader(content.reader(), content.size)
		if err != nil {
			return err
		}
		return p.Copy(packed.File[0])
	}
}
