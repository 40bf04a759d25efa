// Finds a processor's place among those of its input or output. No accessor gives
// it, so each step is read through redact_peek, and must lead back where it came from.
#include <string.h>
#include <strings.h>

#include "bridge.h"

enum { SEARCHED_WORDS = 24, LONGEST_CHAIN = 1000 };

// A chain holds its owner after three lists or four. The kind is 0 if this is no chain.
static struct host_chain_owner owner_of(struct host_chain *chain)
{
    size_t lists = redact_processor_options() == HOST_3_PROCESSOR_OPTIONS ? 3 : 4;
    struct host_chain_owner owner;
    if (!redact_peek(&owner, (size_t *)(&chain->logs + lists) + 1, sizeof owner) ||
        (owner.kind != HOST_INPUT && owner.kind != HOST_OUTPUT)) {
        return (struct host_chain_owner){0};
    }
    return owner;
}

// Returns HOST_INPUT, HOST_OUTPUT or 0. The host tells a processor its owner, but always passes 0 for the kind.
int redact_owner_kind(void *owner)
{
    struct host_chain *chain;
    for (int i = 0; i < SEARCHED_WORDS && redact_peek(&chain, (void **)owner + i, sizeof chain); i++) {
        struct host_chain_owner found = owner_of(chain);
        if (found.instance == owner) {
            return found.kind;
        }
    }
    return 0;
}

// After an output's processors the host keeps the size of its buffer, not of what is in it.
// Returns what that would do to this signal on this output, or null.
const char *redact_unsafe_output(struct host_processor *processor, void *owner)
{
    if (redact_owner_kind(owner) != HOST_OUTPUT) {
        return NULL;
    }
    if (processor->signal == HOST_METRICS && !flb_supervisor_run) {
        return "before 4.1, Fluent Bit loses the metrics that an output's processor changes";
    }
    if (processor->signal == HOST_TRACES && strncmp(redact_numbered_name(owner), "forward.", 8) == 0) {
        return "the forward output sends stale memory, secrets included, after the traces that its processor changes";
    }
    return NULL;
}

static bool has_emitter(struct host_unit *unit)
{
    if (strcasecmp(unit->name, "multiline") == 0) {
        const char *buffer = flb_filter_get_property("buffer", unit->instance);
        return !buffer || !flb_utils_bool || flb_utils_bool(buffer) != 0;
    }
    return strcasecmp(unit->name, "rewrite_tag") == 0;
}

// Returns the name of an earlier processor of the same input that can send records past this one, or null.
const char *redact_emitter_before(struct host_filter *filter)
{
    struct host_unit unit;
    struct host_unit_end end, *own_end = (struct host_unit_end *)filter->link.next;
    if (!redact_peek(&unit, filter->processor, sizeof unit) || unit.instance != filter ||
        !redact_peek(&end, own_end, sizeof end) || end.filters.next != &filter->link ||
        owner_of(end.chain).kind != HOST_INPUT) {
        return NULL;
    }
    ptrdiff_t link_offset = (char *)&own_end->link - (char *)filter->processor;
    struct host_link *at = end.link.prev;
    for (int i = 0; i < LONGEST_CHAIN && at != &end.chain->logs; i++, at = at->prev) {
        if (!redact_peek(&unit, (char *)at - link_offset, sizeof unit)) {
            break;
        }
        if (unit.is_filter && has_emitter(&unit)) {
            return unit.name;
        }
    }
    return NULL;
}
