package bundle

import (
	"cmp"
	"io"
	"sync/atomic"
)

// A packer writes an archive.
type packer interface {
	// begin returns where a member's content goes, on its way into the spool. commit then moves it to the archive.
	begin(m member, content *spool) (out io.Writer, commit func() error)
	io.Closer
}

// An archiveCopy is the container for the members of an archive that is copied. One that fails ends it.
type archiveCopy struct {
	*walk
	packer  packer
	names   *names
	last    chan struct{} // closed once the member that was added last is in the archive
	failure atomic.Pointer[error]
}

func (w *walk) newArchiveCopy(p packer) *archiveCopy {
	c := &archiveCopy{walk: w, packer: p, names: newNames(w.rename), last: make(chan struct{})}
	close(c.last)
	return c
}

func (c *archiveCopy) add(m member) (io.Writer, func(error), error) {
	if err := c.err(); err != nil {
		return nil, nil, err
	}
	m, leftOut := c.names.assign(m)
	if leftOut != "" {
		c.Warn(m.place, leftOut)
		return io.Discard, func(error) {}, nil
	}
	content, previous, committed := &spool{}, c.last, make(chan struct{})
	c.last = committed
	out, commit := c.packer.begin(m, content)
	return out, func(err error) {
		defer close(committed)
		defer content.close()
		<-previous
		if c.err() != nil {
			return
		}
		if err == nil {
			err = commit()
		}
		if err != nil {
			c.failure.Store(new(inMember(m.place, err)))
		}
	}, nil
}

func (c *archiveCopy) err() error {
	if failure := c.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// close takes the result of reading the members, all of which are done.
func (c *archiveCopy) close(err error) error {
	if isRefusal(err) {
		return err
	}
	if err = cmp.Or(c.err(), err); err != nil {
		return err
	}
	return c.packer.Close()
}
