// What the plugin's C and Go call in each other.
#ifndef REDACT_BRIDGE_H
#define REDACT_BRIDGE_H

#include <stdbool.h>
#include <stdlib.h>

#include "fluentbit.h"

// A filter, processor or output instance, once its layout has been checked.
struct redact_view {
    const char *name;
    struct host_link *options;
    void *metrics;
    int log_level;
    bool processor;
};

// layout.c. Each returns null, or what is wrong with the host.
const char *redact_view_filter(struct host_filter *filter, struct redact_view *view);
const char *redact_view_output(struct host_go_output *output, struct redact_view *view);
const char *redact_view_processor(struct host_processor *processor, void *owner, struct redact_view *view);

// layout.c, for the rest of the C.
bool redact_peek(void *to, const void *from, size_t size);
ptrdiff_t redact_processor_options(void);
const char *redact_numbered_name(void *output);

// chain.c
int redact_owner_kind(void *owner);
const char *redact_unsafe_output(struct host_processor *processor, void *owner);
const char *redact_emitter_before(struct host_filter *filter);

// processor.c
enum redact_options { REDACT_TEXTS, REDACT_FLATTENED, REDACT_NESTED };
enum redact_options redact_flatten_options(struct host_processor *processor, struct host_link *options);

// payload.c. A signal is HOST_TRACES or HOST_METRICS.
struct redact_packed {
    char *data; // null after a failure
    size_t size;
};
struct redact_packed redact_pack(int signal, void *payload);
void redact_free_packed(int signal, char *data);
void *redact_unpack(int signal, void *payload, char *data, size_t size);

// settings.c
struct redact_output_settings {
    const char *host;
    int port;
    bool tls;
    volatile int *grace; // in seconds; negative for no limit
};
struct redact_output_settings redact_settle_output(struct host_go_output *output, struct host_link *options);
bool redact_told_to_stop(void);

// host.c
struct host_option *redact_next_option(struct host_link *list, struct host_option *after);
bool redact_means_inactive(const char *active);
void redact_log(int level, const char *text);
bool redact_start_ticks(uintptr_t id);
void *redact_new_metric(void *metrics, bool gauge, char *name, char *help, int labels, char **keys);
void redact_write_metric(void *metric, bool gauge, uint64_t nanoseconds, double amount, int labels, char **values);
void *redact_copy(const void *data, size_t size);

// signals.c
void redact_repair_signals(void);

#endif
