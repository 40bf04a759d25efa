package bundle

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/mholt/archives"
)

// concatenatedTars goes on after an archive's end. More may follow, which must not pass
// unread, and a compressed stream's checksum is seen only at its end.
type concatenatedTars struct{}

func (concatenatedTars) Extract(ctx context.Context, archive io.Reader, handle archives.FileHandler) error {
	in := bufio.NewReaderSize(archive, 64<<10)
	for {
		block, err := in.Peek(headBytes)
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case len(block) == 0:
			return nil
		case len(bytes.TrimLeft(block, "\x00")) == 0:
			_, _ = in.Discard(len(block))
		default:
			if err := (archives.Tar{}).Extract(ctx, in, handle); err != nil {
				return err
			}
		}
	}
}

type tarPacker struct{ *tar.Writer }

func newTarPacker(out io.Writer) packer { return tarPacker{tar.NewWriter(out)} }

func (p tarPacker) begin(m member, content *spool) (io.Writer, func() error) {
	header := &tar.Header{Name: m.name, Linkname: m.target, Mode: int64(m.mode.Perm()), ModTime: m.modified,
		Uid: m.owner.uid, Gid: m.owner.gid, Uname: m.owner.user, Gname: m.owner.group}
	switch {
	case m.hardLink:
		header.Typeflag = tar.TypeLink
	case m.mode&fs.ModeSymlink != 0:
		header.Typeflag = tar.TypeSymlink
	case m.mode.IsDir():
		header.Typeflag = tar.TypeDir
	}
	return content, func() error {
		header.Size = content.size
		if err := p.WriteHeader(header); err != nil {
			return err
		}
		_, err := io.Copy(p, content.reader())
		return err
	}
}
