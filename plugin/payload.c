// Traces and metrics to MessagePack and back, by the host's own encoders.
#include "bridge.h"

struct redact_packed redact_pack(int signal, void *payload)
{
    struct redact_packed packed = {0};
    int failed = signal == HOST_TRACES ? ctr_encode_msgpack_create(payload, &packed.data, &packed.size)
                                       : cmt_encode_msgpack_create(payload, &packed.data, &packed.size);
    return failed ? (struct redact_packed){0} : packed;
}

void redact_free_packed(int signal, char *data)
{
    (signal == HOST_TRACES ? ctr_encode_msgpack_destroy : cmt_encode_msgpack_destroy)(data);
}

static void move_list(struct host_link *to, struct host_link *from)
{
    if (from->next == from) {
        *to = (struct host_link){to, to};
    } else {
        *to = *from;
        to->next->prev = to->prev->next = to;
    }
}

static void swap_lists(struct host_link *a, struct host_link *b)
{
    struct host_link held;
    move_list(&held, a);
    move_list(a, b);
    move_list(b, &held);
}

// Returns what goes on in place of payload, or null. The host ignores a new context of
// traces and sends the original on, so the original is given the new one's contents.
void *redact_unpack(int signal, void *payload, char *data, size_t size)
{
    size_t offset = 0;
    if (signal == HOST_METRICS) {
        void *metrics = NULL;
        return cmt_decode_msgpack_create(&metrics, data, size, &offset) == 0 ? metrics : NULL;
    }
    struct host_traces *original = payload, *fresh = NULL;
    if (ctr_decode_msgpack_create(&fresh, data, size, &offset) != 0) {
        return NULL;
    }
    swap_lists(&original->resources, &fresh->resources);
    swap_lists(&original->spans, &fresh->spans);
    ctr_destroy(fresh);
    return original;
}
