package registry

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTheOldestValueGivesWayAtTheLimit(t *testing.T) {
	now := time.Now()
	r := Registry{old: map[Secret]OldValue{}}
	newer := OldValue{Name: "A", Value: "2", Removed: now, Expires: now.Add(time.Hour)}
	r.remember(newer)
	r.remember(OldValue{Name: "A", Value: "1", Removed: now.Add(-time.Second), Expires: now.Add(time.Hour)})
	r.prune(make([]Secret, MaxSecrets-1), now)
	require.Equal(t, map[Secret]OldValue{newer.Secret: newer}, r.old)
}
