package main

import (
	"encoding/json"

	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/bench/corpus"
	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

// load is a shape of records, and how many of them hold a secret.
type load struct {
	name   string
	parsed bool
	every  int
}

var loads = []load{
	{"Text, 1 in 100 dirty", false, 100},
	{"Parsed JSON, 1 in 100 dirty", true, 100},
	{"Text, all dirty", false, 1},
	{"Parsed JSON, all dirty", true, 1},
}

// planted returns a kind's lines with the load's secrets in them.
func (b *bench) planted(k corpus.Kind, l load, secrets int) []string {
	return b.source(3).Plant(k.Lines, b.secrets(min(secrets, usualSecrets)), l.every) // a smaller registry is the start of a larger one
}

// objects returns the records as JSON. If they are parsed, a line that is an object is the record, and any other
// comes with Kubernetes's metadata.
func (b *bench) objects(k corpus.Kind, l load, s setting) []string {
	source := b.source(4)
	return each(b.planted(k, l, s.secrets), func(line string) string {
		if l.parsed && corpus.IsObject(line) {
			return line
		}
		if s.keepsBreak {
			line += "\n"
		}
		if l.parsed {
			return source.KubernetesRecord(line)
		}
		return corpus.LogObject(line)
	})
}

// batchesOf packs JSON objects as Fluent Bit's events, about as many to a batch as tail does.
func batchesOf(objects []string) (batches [][]byte, size int, err error) {
	const batchSize = 32 << 10
	var batch []byte
	for i, object := range objects {
		var body map[string]any
		if err := json.Unmarshal([]byte(object), &body); err != nil {
			return nil, 0, err
		}
		batch = append(batch, "\x92\x92\xd7\x00\x69\xa4\x10\x00\x00\x01\x02\x03\xdf\x00\x00\x00\x00"...) // [[time, {}], body], as tail packs it
		if batch, err = msgp.AppendMapStrIntf(batch, body); err != nil {
			return nil, 0, err
		}
		if len(batch) >= batchSize || i == len(objects)-1 {
			batches, size, batch = append(batches, batch), size+len(batch), nil
		}
	}
	return batches, size, nil
}

// records is the filter's own work on MessagePack, with no host round it, so that a profile shows it.
func (b *bench) records() error {
	r, err := engine.New(b.secrets(usualSecrets), engine.Options{})
	if err != nil {
		return err
	}
	walker, err := record.NewWalker(record.Config{})
	if err != nil {
		return err
	}
	b.kindsTable("The record walker, over one pass of `msgp.Skip`, 1,000 secrets, default rules", "Records", "Worst")
	tag := []byte("app")
	for _, l := range loads {
		err := b.compare(l.name, duel.speedRatio, func(k corpus.Kind) (duel, error) {
			batches, size, err := batchesOf(b.objects(k, l, setting{secrets: usualSecrets}))
			if err != nil {
				return duel{}, err
			}
			d := race(size, func() {
				for _, batch := range batches {
					walker.Batch(r, tag, batch, func(record.Result) {})
				}
			}, func() {
				for _, batch := range batches {
					for len(batch) > 0 && err == nil {
						batch, err = msgp.Skip(batch)
					}
				}
			})
			return d, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
