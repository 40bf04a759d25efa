package main

// redactTag returns the tag with its labels, and the labels.
func (in *instance) redactTag(tag []byte) (redacted []byte, labels []string) {
	redacted, hits := in.stage.Redactor().WithoutDryRun().Redact(tag)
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

// tagToSend is for the output. A dry run changes no tag, since that would change where its records go.
func (in *instance) tagToSend(tag []byte) (sent []byte, labels []string) {
	if sent, labels = in.redactTag(tag); labels != nil && in.stage.Redactor().IsDryRun() {
		in.log.Error("a tag holds a secret, and a dry run sends it as it is", "tag", string(sent))
		sent = tag
	}
	return sent, labels
}
