package telemetry

import (
	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/record"
)

const maxSpanText = 1024 * 1000

// traces shows a resource and its scopes as a group, and each span as a record of it.
type traces struct{}

func (traces) show(p *projection, root value) error {
	p.maxText = maxSpanText
	resources := root.get("resourceSpans")
	if resources.kind() != msgp.ArrayType || root.node().size != 1 {
		return errUnknownShape
	}
	for resourceSpans := range resources.elements() {
		scopes := resourceSpans.get("scope_spans")
		showResource(p, resourceSpans, scopes)
		for scopeSpans := range scopes.elements() {
			for span := range scopeSpans.get("spans").elements() {
				attributes := span.get("attributes")
				p.startRecord()
				p.showAttributes(auditedSlot, attributes)
				p.startMap().showMembers(span, attributes)
			}
		}
		p.endGroup()
	}
	return nil
}

// showResource repeats the key "scope" for each scope, so that the resource is scanned and counted once.
func showResource(p *projection, resourceSpans, scopes value) {
	resource := resourceSpans.get("resource")
	attributes := resource.get("attributes")
	p.startGroup()
	group := p.startMap()
	group.key("resource")
	shown := p.startMap()
	shown.key("attributes")
	p.showAttributes(auditedSlot, attributes)
	shown.showMembers(resource, attributes)
	shown.showMembers(resourceSpans, resource, scopes)
	for scopeSpans := range scopes.elements() {
		scope := scopeSpans.get("scope")
		group.key("scope")
		shown = p.startMap()
		shown.showMembers(scope)
		shown.showMembers(scopeSpans, scope, scopeSpans.get("spans"))
	}
}

func (traces) settle(*projection, *record.Result) {}
