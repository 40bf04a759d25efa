module github.com/flb-redact/flb-redact/internal/engine/scan/kernel/generate

go 1.27.0

replace github.com/flb-redact/flb-redact => ../../../../..

require (
	github.com/flb-redact/flb-redact v0.0.0-00010101000000-000000000000
	github.com/mmcloughlin/avo v0.6.0
)

require (
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/tools v0.54.0 // indirect
)
