package engine

import (
	"cmp"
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

func (r *Redactor) needles(v *forms.Value) []forms.Needle {
	if len(v.Text) > hugeValue {
		return cached(&r.variants, r.huge.cache, v, v)
	}
	return cached(&r.variants, r.variants.cache, v.Spec, v)
}

func cached[K comparable](counts *variants, cache *lru.Cache[K, []forms.Needle], key K, v *forms.Value) []forms.Needle {
	needles, ok := cache.Get(key)
	if ok {
		counts.hits.Add(1)
		return needles
	}
	counts.misses.Add(1)
	needles = v.Needles()
	cache.Add(key, needles)
	return needles
}

// CacheStats counts the look-ups in the LRU, those of the Redactors that share it included.
func (r *Redactor) CacheStats() (hits, misses uint64) {
	return r.variants.hits.Load(), r.variants.misses.Load()
}
