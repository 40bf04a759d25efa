// A user's program, written against the released packages.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/flb-redact/flb-redact/redact"
	"github.com/flb-redact/flb-redact/registry"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	sources := must(registry.Open(registry.Config{Files: []string{"app.json"}, Dirs: []string{"m=mount"}, Ignore: []string{"api.list.*"}}))
	fmt.Println(sources.Secrets(), sources.Entries(), sources.Refused(), sources.Ambiguous(), sources.Sources()[0].Secrets, sources.Refresh().Changed)

	r := must(redact.New(sources.Secrets(), redact.Options{
		Rules: []string{"none", "assignment", "private-key"}, DetectOnly: []string{"email"}, CacheSize: 8,
		RuleFiles:    []redact.RuleFile{{Name: "rules.toml", Content: must(os.ReadFile("rules.toml"))}},
		PseudonymKey: []byte("an-example-key-of-at-least-32-bytes"),
	}))
	out, hits := r.Redact([]byte("heron%2D51377%2Djson to ann@corp.io with badge AB123456 and token=9f8e7d6c5b4a"))
	fmt.Printf("%s\n%+v\n%v\n%+v\n%q\n", out, hits, r, r.Rules(), r.Notes())
	for _, secret := range r.Secrets() {
		fmt.Println(secret.Name, secret.Matches, secret.Matches == redact.Anywhere, secret.Derived)
	}
	_, misses := r.CacheStats()
	fmt.Println(misses > 0, redact.ContainsLabel(out), redact.IndexLabel([]byte("a [redacted B]")))

	for _, field := range []redact.Field{{Key: []byte("password")}, {Key: []byte("password"), SkipRules: true}, {Key: []byte("pwd"), Number: true}} {
		out, hits = r.Append(out[:0], hits[:0], []byte("778812"), field)
		fmt.Printf("%q %v\n", out, hits)
	}
	var stream redact.Stream
	for _, line := range []string{"-----BEGIN PRIVATE" + " KEY-----", "q7Rk2LmZx9Vb4NcT1yHs8WdE5uJo3PaG6fKi0XrQ7tYv2BnM9zLw4CeS1hDj8UgA"} {
		out, _ = r.Append(nil, nil, []byte(line), redact.Field{Stream: &stream})
		fmt.Printf("%q %v\n", out, stream.Idle())
	}

	_, err := registry.Normalize([]registry.Secret{{Name: "COPIED", Value: "[redacted A]"}})
	fmt.Println(errors.Is(err, registry.ErrHoldsLabel), registry.MaxSecrets)
	rotate(r)
}

func rotate(r *redact.Redactor) {
	dir := must(os.MkdirTemp("", ""))
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "a.env")
	store := func(value string) {
		must(0, errors.Join(os.WriteFile(path+".new", []byte("KEY="+value+"\n"), 0o600), os.Rename(path+".new", path)))
	}
	store("tulip-9042")
	config := registry.Config{Files: []string{path}, KeepOldValues: time.Hour}
	sources := must(registry.Open(config))
	store("maple-1177")
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	defer stop()
	sources.Watch(ctx, 10*time.Millisecond, func(update registry.Update) {
		if update.Changed {
			stop()
		}
	})
	heir := must(registry.Open(config))
	heir.Inherit(sources.Legacy())
	out, _ := must(r.Derive(heir.Secrets())).Redact([]byte("tried tulip-9042, then bWFwbGUtMTE3Nw=="))
	fmt.Printf("%s\n", out)
}
