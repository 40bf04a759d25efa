package registry

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// A save is a burst of notifications: wait for it to end, but not for ever.
	quietTime  = 20 * time.Millisecond
	burstLimit = 200 * time.Millisecond
	// Used without an interval, if notifications cannot be had.
	fallbackInterval = 10 * time.Second
	maxLinks         = 40 // as in Linux
)

// Watch calls [Registry.Refresh] on a file notification, on a change in the cluster,
// when an old value expires, and every interval unless that is 0. It reports each outcome, and
// returns once ctx is done, leaving nothing running.
func (r *Registry) Watch(ctx context.Context, interval time.Duration, report func(Update)) {
	w := watcher{cluster: r.changed}
	defer w.close()
	for ctx.Err() == nil {
		// Watching starts before reading, so that no change falls between the two.
		_, watchErr := w.follow(r.watchList())
		update := r.Refresh()
		grew, _ := w.follow(r.watchList())
		pause := interval
		if watchErr != nil {
			update.Errors = append(update.Errors, fmt.Errorf("changes are noticed only at intervals: file notifications: %w", watchErr))
			if pause == 0 {
				pause = fallbackInterval
			}
		}
		report(update)
		if grew {
			pause = quietTime
		}
		w.wait(ctx, r.alarm(pause))
	}
}

// alarm rings after the pause, if there is one, or at the next expiry.
func (r *Registry) alarm(pause time.Duration) <-chan time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	if expiry := r.nextExpiry(); !expiry.IsZero() && (pause == 0 || time.Until(expiry) < pause) {
		return time.After(time.Until(expiry))
	}
	if pause == 0 {
		return nil
	}
	return time.After(pause)
}

// A watchList holds the paths whose change may change a source. Only folders
// are watched, since a watch on a file is lost when an editor renames over it.
type watchList struct {
	paths   map[string]bool // in their folders
	folders map[string]bool // with all that they hold
}

func (r *Registry) watchList() watchList {
	r.mu.Lock()
	defer r.mu.Unlock()
	list := watchList{paths: map[string]bool{}, folders: map[string]bool{}}
	for _, s := range r.sources {
		if s.kind == fileSource || s.kind == dirSource {
			for _, path := range append([]string{s.location}, s.visits...) {
				list.add(path)
			}
		}
	}
	return list
}

// add resolves a path as the kernel does. It notes each link on the way, such
// as the kubelet's ..data, and where the way ends or breaks off.
func (l watchList) add(path string) {
	if !filepath.IsAbs(path) {
		dir, _ := os.Getwd()
		path = dir + "/" + path
	}
	at, rest := "/", strings.Split(path, "/")
	for links := 0; len(rest) > 0; {
		next := filepath.Join(at, rest[0])
		rest = rest[1:]
		if target, err := os.Readlink(next); err == nil && links < maxLinks {
			links++
			l.paths[next] = true
			if filepath.IsAbs(target) {
				at = "/"
			}
			rest = append(strings.Split(target, "/"), rest...)
		} else if info, err := os.Lstat(next); err == nil && info.IsDir() {
			at = next
		} else {
			l.paths[next] = true
			return
		}
	}
	l.folders[at] = true
}

type watcher struct {
	cluster <-chan struct{}
	notify  *fsnotify.Watcher
	list    watchList
	watched map[string]fs.FileInfo
}

// follow watches what the list needs and no more. It reports whether a watch is new.
func (w *watcher) follow(list watchList) (grew bool, err error) {
	w.list = list
	wanted := map[string]fs.FileInfo{}
	for path := range list.paths {
		wanted[filepath.Dir(path)] = nil
	}
	for folder := range list.folders {
		wanted[folder] = nil
	}
	if w.notify == nil {
		if len(wanted) == 0 {
			return false, nil
		}
		if w.notify, err = fsnotify.NewWatcher(); err != nil {
			return false, err
		}
	}
	for folder := range wanted {
		wanted[folder], _ = os.Stat(folder)
	}
	live := w.notify.WatchList()
	live = slices.DeleteFunc(live, func(folder string) bool {
		stale := !os.SameFile(wanted[folder], w.watched[folder])
		if stale {
			_ = w.notify.Remove(folder) // the kernel may have dropped it already
		}
		return stale
	})
	for folder := range wanted {
		if slices.Contains(live, folder) {
			continue
		}
		if addErr := w.notify.Add(folder); addErr == nil || os.IsNotExist(addErr) {
			grew = true
		} else {
			err = addErr
		}
	}
	w.watched = wanted
	return grew, err
}

func (w *watcher) concerns(path string) bool {
	path = filepath.Clean(path)
	_, isWatched := w.watched[path]
	return isWatched || w.list.paths[path] || w.list.folders[filepath.Dir(path)]
}

// wait returns when the sources should be read again.
func (w *watcher) wait(ctx context.Context, alarm <-chan time.Time) {
	var events <-chan fsnotify.Event
	var errs <-chan error
	if w.notify != nil {
		events, errs = w.notify.Events, w.notify.Errors
	}
	var quiet <-chan time.Time
	for {
		select {
		case event := <-events:
			if !w.concerns(event.Name) {
				continue
			}
		case <-w.cluster:
		case <-errs: //nolint:errcheck // whichever it is, notifications were lost, so anything may have changed
		case <-quiet:
			return
		case <-alarm:
			return
		case <-ctx.Done():
			return
		}
		if quiet == nil {
			alarm = time.After(burstLimit)
		}
		quiet = time.After(quietTime)
	}
}

func (w *watcher) close() {
	if w.notify != nil {
		_ = w.notify.Close()
	}
}
