package main

// redactTag returns the tag with its labels, and the labels.
func (in *instance) redactTag(tag []byte) (redacted []byte, labels []string) {
	redacted, hits := in.stage.Redactor().Redact(tag)
	for _, hit := range hits {
		if !hit.DetectOnly {
			labels = append(labels, hit.Label)
		}
	}
	return redacted, labels
}

// watchTag is for a filter or a processor, to which the host gives no way to change a tag.
func (in *instance) watchTag(tag []byte) {
	if redacted, labels := in.redactTag(tag); labels != nil {
		in.metrics.countTag(labels)
		in.log.Error("a tag holds a secret, and only the output redact can change a tag: set another on the input", "tag", string(redacted))
	}
}
