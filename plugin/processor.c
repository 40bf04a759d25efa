// The struct that makes this object a native processor of traces and metrics, and its callbacks.
#include <inttypes.h>
#include <stdio.h>

#include "_cgo_export.h"

enum { SUCCESS = 0, FAILURE = -1 };

// The host leaves a variant where an option's text should be. Its type is a small
// int, and no text that anyone writes is one control character.
static bool is_variant(const char *value)
{
    return value && value[0] >= HOST_BOOL && value[0] <= HOST_MAP && !value[1] && !value[2] && !value[3];
}

// The host's setter expands ${VARIABLES}.
static bool add_as_text(struct host_processor *processor, const char *key, struct host_variant *value)
{
    char number[32];
    struct host_variant text = {.type = HOST_STRING, .text = number};
    switch (value->type) {
    case HOST_LIST:
        for (size_t i = 0; i < value->list->count; i++) {
            if (!add_as_text(processor, key, value->list->items[i])) {
                return false;
            }
        }
        return true;
    case HOST_STRING:
        text.text = value->text;
        break;
    case HOST_BOOL:
        text.text = value->truth ? "true" : "false";
        break;
    case HOST_INT:
        snprintf(number, sizeof number, "%" PRId64, value->integer);
        break;
    case HOST_UINT:
        snprintf(number, sizeof number, "%" PRIu64, value->natural);
        break;
    case HOST_DOUBLE:
        snprintf(number, sizeof number, "%.15g", value->real);
        break;
    default:
        return false;
    }
    return flb_processor_instance_set_property(processor, key, &text) == 0;
}

// Makes each option a text, as a filter's are, and says what it found. No variant
// is left, also after a failure, since the host would free it as a text.
enum redact_options redact_flatten_options(struct host_processor *processor, struct host_link *options)
{
    bool flat = true, found = false;
    for (struct host_option *o = redact_next_option(options, NULL), *next; o; o = next) {
        next = redact_next_option(options, o);
        if (is_variant(o->value)) {
            found = true;
            flat &= add_as_text(processor, o->key, (struct host_variant *)o->value);
            o->value = NULL;
            flb_kv_item_destroy(o);
        }
    }
    return !flat ? REDACT_NESTED : found ? REDACT_FLATTENED : REDACT_TEXTS;
}

static int start(struct host_processor *processor, void *owner, int unused, void *config)
{
    (void)unused, (void)config;
    return redactStartProcessor(processor, owner) ? SUCCESS : FAILURE;
}

// On a failure the host drops the payload.
static int process(struct host_processor *processor, void *in, void **out, const char *tag, int tag_size)
{
    if (processor->context) {
        *out = redactPayload((uintptr_t)processor->context, processor->signal, (void *)tag, tag_size, in);
    } else {
        *out = redact_means_inactive(flb_processor_instance_get_property("active", processor)) ? in : NULL;
    }
    return *out ? SUCCESS : FAILURE;
}

static int process_in_place(struct host_processor *processor, void *in, const char *tag, int tag_size)
{
    void *out;
    return process(processor, in, &out, tag, tag_size);
}

static int stop(struct host_processor *processor, void *id)
{
    (void)processor;
    redactStop((uintptr_t)id);
    return SUCCESS;
}

struct host_processor_plugin processor_redact_plugin = {
    .name = "redact",
    .description = "Replace secrets with labels in traces and metrics",
    .start = start,
    .metrics = process,
};

// The host copies the struct as soon as the object is loaded. On one of
// another layout the callbacks stay out, and start refuses it.
__attribute__((constructor)) static void fit_the_host(void)
{
    struct host_processor_plugin *plugin = &processor_redact_plugin;
    switch (redact_processor_options()) {
    case HOST_3_PROCESSOR_OPTIONS:
        plugin->v3.traces = process_in_place;
        plugin->v3.stop = stop;
        break;
    case HOST_4_PROCESSOR_OPTIONS:
        plugin->v4.traces = process;
        plugin->v4.stop = stop;
        break;
    }
}
