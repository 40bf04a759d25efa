package registry

import (
	"errors"

	"github.com/flb-redact/flb-redact/internal/label"
)

// MaxSecrets is the most secrets that a Registry holds or Normalize accepts.
const MaxSecrets = 1_000_000

const (
	maxValueBytes  = 1 << 20
	maxSourceBytes = 256 << 20
	maxNameBytes   = label.MaxName
)

var (
	errTooManySecrets = errors.New("over the limit of 1,000,000 secrets")
	errValueTooLong   = errors.New("the value is over the limit of 1 MiB")
	errSourceTooLarge = errors.New("the source is over the limit of 256 MiB")
	errNameTooLong    = errors.New("the name is over the limit of 256 bytes")
)
