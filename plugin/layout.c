// Checks that the host's structs are as fluentbit.h says, before any is read.
// The host's own accessors are run on a blank instance, which shows where they
// look without following a pointer whose meaning is only a guess.
#define _GNU_SOURCE
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "bridge.h"

enum { BLANK_WORDS = 512 }; // several times the largest instance so far

static const char *missing_function(void)
{
    if (!flb_notification_enqueue) {
        return "it is older than 3.2";
    }
    if (!flb_log_print || !flb_kv_item_create || !flb_kv_release || !flb_filter_name ||
        !flb_filter_get_property || !flb_filter_set_context || !flb_output_name ||
        !flb_output_get_property || !flb_output_get_cmt_instance || !flb_output_log_check ||
        !flb_sched_ctx_get || !flb_sched_timer_cb_create || !cmt_counter_create ||
        !cmt_gauge_create || !cmt_counter_add || !cmt_gauge_set) {
        return "it does not export a function that the plugin calls";
    }
    return NULL;
}

// Copies through a pipe, so that a bad address is an error and not a crash.
bool redact_peek(void *to, const void *from, size_t size)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    bool copied = write(ends[1], from, size) == (ssize_t)size && read(ends[0], to, size) == (ssize_t)size;
    close(ends[0]);
    close(ends[1]);
    return copied;
}

static bool is_text(const char *address, const char *want)
{
    char got[16];
    return redact_peek(got, address, strlen(want) + 1) && memcmp(got, want, strlen(want) + 1) == 0;
}

// Returns where an instance keeps its options, or -1. Every word of the blank
// leads to an option of its own, whose value is that word's address.
static ptrdiff_t find_options(const char *(*get)(const char *, void *))
{
    struct blank {
        struct host_link *words[BLANK_WORDS];
        struct host_option options[BLANK_WORDS];
    } *blank = calloc(1, sizeof *blank);
    struct host_link list = {&list, &list};
    struct host_option *model = flb_kv_item_create(&list, "key", "value");
    ptrdiff_t offset = -1;

    if (blank && model && list.next == &model->link && is_text(model->key, "key") &&
        is_text(model->value, "value")) {
        for (int i = 0; i < BLANK_WORDS; i++) {
            blank->options[i] = (struct host_option){model->key, (char *)&blank->words[i], {0}};
            blank->words[i] = &blank->options[i].link;
        }
        const char *word = get("key", blank->words);
        if (word) {
            offset = word - (char *)blank->words - (ptrdiff_t)offsetof(struct host_link, next);
        }
    }
    flb_kv_release(&list);
    free(blank);
    return offset;
}

static bool filter_fields_are_in_place(void)
{
    struct host_filter *blank = calloc(BLANK_WORDS, sizeof(void *));
    if (!blank) {
        return false;
    }
    bool in_place = flb_filter_name(blank) == blank->name;
    flb_filter_set_context(blank, blank);
    in_place = in_place && blank->context == blank;
    free(blank);
    return in_place && find_options(flb_filter_get_property) == offsetof(struct host_filter, options);
}

// No accessor gives a filter's metrics. The counter after them vouches for them:
// it starts with its namespace, and points back at its owner.
static bool owns_counter(void *metrics, void **counter)
{
    void *word;
    if (!redact_peek(&word, counter, sizeof word) || !is_text(word, "fluentbit")) {
        return false;
    }
    for (int i = 1; i < 32 && redact_peek(&word, counter + i, sizeof word); i++) {
        if (word == metrics) {
            return true;
        }
    }
    return false;
}

const char *redact_view_filter(struct host_filter *filter, struct redact_view *view)
{
    const char *missing = missing_function();
    if (missing) {
        return missing;
    }
    if (!filter_fields_are_in_place() ||
        (filter->metrics && !owns_counter(filter->metrics, filter->first_counter))) {
        return "its filters have an unknown layout";
    }
    *view = (struct redact_view){flb_filter_name(filter), &filter->options, filter->metrics,
                                 filter->log_level, filter->processor != NULL};
    return NULL;
}

const char *redact_view_output(struct host_go_output *output, struct redact_view *view)
{
    const char *missing = missing_function();
    if (missing) {
        return missing;
    }
    // An output's options move with each version and with the build's flags.
    ptrdiff_t offset = find_options(flb_output_get_property);
    if (offset < 0) {
        return "its outputs have an unknown layout";
    }
    void *instance = output->instance;
    int level = HOST_LOG_TRACE;
    while (level > 0 && !flb_output_log_check(instance, level)) {
        level--;
    }
    *view = (struct redact_view){flb_output_name(instance),
                                 (struct host_link *)((char *)instance + offset),
                                 flb_output_get_cmt_instance(instance), level, false};
    return NULL;
}

// Returns where a native processor keeps its options, which tells the host's two layouts apart, or -1.
ptrdiff_t redact_processor_options(void)
{
    if (missing_function() || !flb_processor_instance_get_property) {
        return -1;
    }
    ptrdiff_t offset = find_options(flb_processor_instance_get_property);
    return offset == HOST_3_PROCESSOR_OPTIONS || offset == HOST_4_PROCESSOR_OPTIONS ? offset : -1;
}

// Returns a name such as "forward.0", which the host's accessor gives only where there is no alias.
const char *redact_numbered_name(void *output)
{
    static void *blank[BLANK_WORDS];
    return (char *)output + (flb_output_name(blank) - (char *)blank);
}

static bool processor_fields_are_in_place(void)
{
    struct host_processor *blank = calloc(BLANK_WORDS, sizeof(void *));
    if (!blank) {
        return false;
    }
    bool in_place = flb_processor_instance_get_name(blank) == blank->name;
    flb_processor_instance_set_context(blank, blank);
    in_place = in_place && blank->context == blank;
    free(blank);
    return in_place;
}

// The host exports no processor's own metrics, so the view has those of its input or output.
const char *redact_view_processor(struct host_processor *processor, void *owner, struct redact_view *view)
{
    const char *missing = missing_function();
    if (missing) {
        return missing;
    }
    if (!flb_processor_instance_get_name || !flb_processor_instance_set_context ||
        !flb_processor_instance_set_property || !flb_kv_item_destroy || !flb_input_get_cmt_instance ||
        !ctr_encode_msgpack_create || !ctr_encode_msgpack_destroy || !ctr_decode_msgpack_create || !ctr_destroy ||
        !cmt_encode_msgpack_create || !cmt_encode_msgpack_destroy || !cmt_decode_msgpack_create) {
        return "it does not export a function that the plugin calls for traces and metrics";
    }
    ptrdiff_t offset = redact_processor_options();
    int kind = offset < 0 ? 0 : redact_owner_kind(owner);
    if (kind == 0 || !processor_fields_are_in_place()) {
        return "its processors have an unknown layout";
    }
    void *metrics = (kind == HOST_INPUT ? flb_input_get_cmt_instance : flb_output_get_cmt_instance)(owner);
    *view = (struct redact_view){flb_processor_instance_get_name(processor),
                                 (struct host_link *)((char *)processor + offset), metrics,
                                 processor->log_level, true};
    return NULL;
}
