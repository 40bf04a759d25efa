// What the plugin assumes about Fluent Bit. There are no Fluent Bit headers in
// the build, so that one object serves every version; layout.c checks these
// assumptions against the running host.
#ifndef REDACT_FLUENTBIT_H
#define REDACT_FLUENTBIT_H

#include <stddef.h>
#include <stdint.h>

enum { HOST_MODIFIED = 1, HOST_UNTOUCHED = 2 };
enum { HOST_LOG_ERROR = 1, HOST_LOG_WARN, HOST_LOG_INFO, HOST_LOG_DEBUG, HOST_LOG_TRACE };
enum { HOST_TIMER_REPEATS = 4 };

// A link in a circular list, or the list's head.
struct host_link {
    struct host_link *prev, *next;
};

struct host_option {
    char *key, *value;
    struct host_link link;
};

// The start of a filter instance.
struct host_filter {
    int unused_type_and_id[2];
    int log_level; // -1 until the host starts the instance
    int unused_log_interval;
    char name[32];
    char *alias;
    void *unused_matches[2];
    void *processor; // null under filters:
    void *context;
    void *unused_data_and_plugin[2];
    struct host_link options;
    void *unused_map_and_link[3];
    void *metrics; // null until the host starts the instance
    void *first_counter;
};

// What the host copies out of the object to register a filter.
struct host_filter_plugin {
    int event_type, flags;
    const char *name, *description;
    void *config_map;
    int (*check)(struct host_filter *, void *config, void *data);
    int (*start)(struct host_filter *, void *config, void *data);
    int (*filter)(const void *batch, size_t size, const char *tag, int tag_size, void **out,
                  size_t *out_size, struct host_filter *, void *input, void *context, void *config);
    int (*stop)(void *context, void *config);
    void *padding[32]; // each version copies its own size
};

// The start of what the host passes to FLBPluginInit.
struct host_go_output {
    void *unused_name_and_api[2];
    void *instance;
};

// Weak, so that a host without one of these loads the object and hears why it is refused.
#define HOST_EXPORT extern __attribute__((weak))

HOST_EXPORT int flb_main(int, char **);
HOST_EXPORT int flb_notification_enqueue(); // never called: it first appears in 3.2
HOST_EXPORT void flb_log_print(int level, const char *file, int line, const char *format, ...);

HOST_EXPORT struct host_option *flb_kv_item_create(struct host_link *list, char *key, char *value);
HOST_EXPORT void flb_kv_release(struct host_link *list);

HOST_EXPORT const char *flb_filter_name(void *instance);
HOST_EXPORT const char *flb_filter_get_property(const char *key, void *instance);
HOST_EXPORT void flb_filter_set_context(void *instance, void *context);

HOST_EXPORT const char *flb_output_name(void *instance);
HOST_EXPORT const char *flb_output_get_property(const char *key, void *instance);
HOST_EXPORT void *flb_output_get_cmt_instance(void *instance);
HOST_EXPORT int flb_output_log_check(void *instance, int level);

HOST_EXPORT void *flb_sched_ctx_get(void);
HOST_EXPORT int flb_sched_timer_cb_create(void *scheduler, int type, int milliseconds,
                                          void (*callback)(void *config, void *data), void *data,
                                          void **timer);

HOST_EXPORT void *cmt_counter_create(void *metrics, char *space, char *subsystem, char *name,
                                     char *help, int labels, char **keys);
HOST_EXPORT void *cmt_gauge_create(void *metrics, char *space, char *subsystem, char *name,
                                   char *help, int labels, char **keys);
HOST_EXPORT int cmt_counter_add(void *counter, uint64_t nanoseconds, double amount, int labels,
                                char **values);
HOST_EXPORT int cmt_gauge_set(void *gauge, uint64_t nanoseconds, double value, int labels,
                              char **values);

#endif
