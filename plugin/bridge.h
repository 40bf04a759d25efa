// What the plugin's C and Go call in each other.
#ifndef REDACT_BRIDGE_H
#define REDACT_BRIDGE_H

#include <stdbool.h>
#include <stdlib.h>

#include "fluentbit.h"

// A filter or output instance, once its layout has been checked.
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

// host.c
struct host_option *redact_next_option(struct host_link *list, struct host_option *after);
void redact_log(int level, const char *text);
bool redact_start_ticks(uintptr_t id);
void *redact_new_metric(void *metrics, bool gauge, char *name, char *help, char *label);
void redact_write_metric(void *metric, bool gauge, uint64_t nanoseconds, double value,
                         char *instance, char *label);
void *redact_copy(const void *data, size_t size);

// signals.c
void redact_repair_signals(void);

#endif
