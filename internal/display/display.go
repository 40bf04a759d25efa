// Package display makes text and errors fit to be shown.
package display

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Printable escapes whatever could forge a log line, or that a terminal would act on or hide.
func Printable(text string) string {
	var shown strings.Builder
	for text != "" {
		char, width := utf8.DecodeRuneInString(text)
		if char != utf8.RuneError && strconv.IsPrint(char) {
			shown.WriteRune(char)
		} else {
			shown.WriteString(strings.Trim(strconv.Quote(text[:width]), `"`))
		}
		text = text[width:]
	}
	return shown.String()
}

// WithoutPath lets a message name the file once, as it may be shown.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
