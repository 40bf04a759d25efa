// The struct that makes this object a native filter, and its callbacks.
#include "_cgo_export.h"

static bool is_switched_off(struct host_filter *filter)
{
    return flb_filter_get_property && redact_means_inactive(flb_filter_get_property("active", filter));
}

static int check(struct host_filter *filter, void *config, void *data)
{
    (void)config, (void)data;
    return is_switched_off(filter) || redactCheckFilter(filter) ? 0 : -1;
}

static int start(struct host_filter *filter, void *config, void *data)
{
    (void)config, (void)data;
    uintptr_t id = redactStartFilter(filter);
    if (id == 0) {
        return -1;
    }
    flb_filter_set_context(filter, (void *)id);
    return 0;
}

// The host sends the original on unless it hears "modified", so that is the
// answer to everything but a batch that was scanned and found clean. With no
// output, it drops the batch.
static int filter_batch(const void *batch, size_t size, const char *tag, int tag_size, void **out,
                        size_t *out_size, struct host_filter *filter, void *input, void *id,
                        void *config)
{
    (void)input, (void)config;
    *out = NULL;
    *out_size = 0;
    if (!id) {
        return is_switched_off(filter) ? HOST_UNTOUCHED : HOST_MODIFIED;
    }
    bool clean = redactFilterBatch((uintptr_t)id, (void *)tag, tag_size, (void *)batch, size, out, out_size);
    return clean ? HOST_UNTOUCHED : HOST_MODIFIED;
}

static int stop(void *id, void *config)
{
    (void)config;
    redactStop((uintptr_t)id);
    return 0;
}

struct host_filter_plugin filter_redact_plugin = {
    .name = "redact",
    .description = "Replace secrets with labels",
    .check = check,
    .start = start,
    .filter = filter_batch,
    .stop = stop,
};
