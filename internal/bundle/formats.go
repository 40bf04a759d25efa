package bundle

import (
	"bytes"
	"context"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
	"github.com/mholt/archives"
)

// A format is a way to pack files. One with neither compression nor extractor is known, and cannot be read.
type format struct {
	name       string
	extensions []string
	magic      func(head []byte) bool

	compression archives.Compression
	parallel    archives.Compression // for a large file, if it differs

	extractor       archives.Extractor
	seeks           bool // the extractor needs the whole file at hand
	parallelMembers bool
	packer          func(io.Writer) packer // nil if no copy can be written
}

// As much as the zstd command takes without being asked.
const maxZstdWindow = 128 << 20

// The library's own Identify is not used: it waits for more of a live pipe than its first line, and guesses at text.
var formats = []*format{
	{name: "tar", extensions: []string{".tar"}, magic: isTar, extractor: concatenatedTars{}, packer: newTarPacker},
	{name: "zip", extensions: []string{".zip", ".jar", ".war"}, magic: startsWith(zipEntryMagic, "PK\x05\x06", "PK\x07\x08"),
		extractor: wholeZip{}, seeks: true, parallelMembers: true, packer: newZipPacker},
	{name: "gzip", extensions: []string{".gz", ".tgz"}, magic: startsWith("\x1f\x8b"),
		compression: archives.Gz{}, parallel: archives.Gz{Multithreaded: true}},
	{name: "zstd", extensions: []string{".zst", ".zstd", ".tzst"}, magic: startsWith("\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"),
		compression: archives.Zstd{DecoderOptions: []zstd.DOption{zstd.WithDecoderMaxWindow(maxZstdWindow)}}},
	{name: "bzip2", extensions: []string{".bz2", ".tbz2"}, magic: regexp.MustCompile(`^BZh[1-9](?:1AY&SY|\x17rE8P)`).Match, compression: archives.Bz2{}},
	{name: "xz", extensions: []string{".xz", ".txz"}, magic: startsWith("\xfd7zXZ\x00"), compression: archives.Xz{}},
	{name: "lz4", extensions: []string{".lz4"}, magic: startsWith("\x04\x22\x4d\x18", "\x02\x21\x4c\x18"), compression: archives.Lz4{}},
	{name: "Snappy", extensions: []string{".sz"}, magic: startsWith("\xff\x06\x00\x00sNaPpY"), compression: archives.Sz{}},
	{name: "Brotli", extensions: []string{".br"}, magic: startsWith(), compression: archives.Brotli{}},
	{name: "7z", extensions: []string{".7z"}, magic: startsWith("7z\xbc\xaf\x27\x1c"), extractor: archives.SevenZip{}, seeks: true},
	{name: "RAR", extensions: []string{".rar"}, magic: startsWith("Rar!\x1a\x07")},
	{name: "compress (.Z)", magic: startsWith("\x1f\x9d")},
	{name: "lzip", extensions: []string{".lz"}, magic: startsWith("LZIP\x01")},
	{name: "lzma", extensions: []string{".lzma"}, magic: startsWith("\x5d\x00\x00")},
	{name: "lzop", extensions: []string{".lzo"}, magic: startsWith("\x89LZO\x00")},
	{name: "zlib", extensions: []string{".zz", ".zlib"}, magic: startsWith()},
	{name: "a Windows cabinet", extensions: []string{".cab"}, magic: startsWith("MSCF\x00\x00\x00\x00")},
	{name: "systemd's journal", magic: startsWith("LPKSHHRH")},
}

// A tar's header, which is the longest magic.
const headBytes = 512

// identify goes by content, since rotation and browsers rename files. A name counts only
// for content that is no text: that is damaged, or has something before its start. It returns nil for text.
func identify(head []byte, name string) *format {
	extension := strings.ToLower(path.Ext(name))
	i := slices.IndexFunc(formats, func(f *format) bool { return f.magic(head) })
	if i < 0 && !isText(head) {
		i = slices.IndexFunc(formats, func(f *format) bool { return slices.Contains(f.extensions, extension) })
	}
	if i < 0 {
		return nil
	}
	return formats[i]
}

func isText(head []byte) bool {
	// A script with a zip after it is how programs are made to run or unpack themselves.
	if bytes.IndexByte(head, 0) >= 0 || bytes.HasPrefix(head, []byte("#!")) {
		return false
	}
	whole := len(bytes.ToValidUTF8(head, nil))
	return whole == len(head) || len(head) == headBytes && whole > headBytes-utf8.UTFMax
}

func startsWith(magics ...string) func([]byte) bool {
	return func(head []byte) bool {
		return slices.ContainsFunc(magics, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
	}
}

// isTar also knows the oldest form, which has no magic, by its checksum.
func isTar(head []byte) bool {
	const magicAt = 257
	if len(head) < headBytes || bytes.IndexByte(head, 0) < 0 {
		return false
	}
	match, _ := archives.Tar{}.Match(context.Background(), "", bytes.NewReader(head))
	return match.ByStream || startsWith("ustar\x00", "ustar  \x00")(head[magicAt:])
}
