package engine

import (
	"cmp"
	"strings"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/flb-redact/flb-redact/internal/engine/forms"
)

// variants is the LRU of encoded variants. It is keyed by value, so a reload keeps what did not change.
type variants struct {
	cache        *lru.Cache[forms.Spec, []forms.Needle]
	hits, misses atomic.Uint64
}

func (v *variants) allocate(size int) (err error) {
	v.cache, err = lru.New[forms.Spec, []forms.Needle](cmp.Or(size, defaultCacheSize))
	return err
}

// hugeVariants keeps a few huge values apart: the LRU counts entries and not bytes, and would hash the value on each look-up.
type hugeVariants struct {
	cache *lru.Cache[*forms.Value, []forms.Needle]
}

const (
	hugeValue   = 8 << 10
	hugeEntries = 16
)

func (h *hugeVariants) allocate() (err error) {
	h.cache, err = lru.New[*forms.Value, []forms.Needle](hugeEntries)
	return err
}

// keepOnly lets go of the values that have left the registry.
func (v *variants) keepOnly(values []forms.Value) {
	gone := make(map[forms.Spec]bool, v.cache.Len())
	for _, spec := range v.cache.Keys() {
		gone[spec] = true
	}
	for i := 0; i < len(values) && len(gone) > 0; i++ {
		delete(gone, values[i].Spec)
	}
	for spec := range gone {
		v.cache.Remove(spec)
	}
}

func (r *Redactor) needles(v *forms.Value) (needles []forms.Needle) {
	var ok bool
	isHuge := len(v.Text) > hugeValue
	if isHuge {
		needles, ok = r.huge.cache.Get(v)
	} else {
		needles, ok = r.variants.cache.Get(v.Spec)
	}
	if ok {
		r.variants.hits.Add(1)
		return needles
	}
	if r.variants.misses.Add(1); isHuge {
		needles = v.Needles()
		r.huge.cache.Add(v, needles)
		return needles
	}
	// A value may be a slice of the whole file that it was read from, which the LRU must not keep.
	spec := v.Spec
	spec.Text, spec.Key = strings.Clone(spec.Text), strings.Clone(spec.Key)
	needles = spec.Needles()
	r.variants.cache.Add(spec, needles)
	return needles
}

// CacheStats counts the look-ups in the LRU, those of the Redactors that share it included.
func (r *Redactor) CacheStats() (hits, misses uint64) {
	return r.variants.hits.Load(), r.variants.misses.Load()
}
