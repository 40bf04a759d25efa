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
enum { HOST_INPUT = 1, HOST_OUTPUT = 3 };
enum { HOST_METRICS = 2, HOST_TRACES = 4 };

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
    void *unused_map;
    struct host_link link; // a processor's is alone in a list of its unit's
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

// A unit is a step among an input's or an output's processors. This is its start,
struct host_unit {
    int unused_signal;
    int is_filter;
    char *name;
    size_t unused_stage;
    void *instance;
};

// and this its end. What lies between depends on the version and the processor's word size.
struct host_unit_end {
    struct host_link filters;
    struct host_link link;
    struct host_chain *chain;
};

// The start of all the processors of one input or output. A list for each further
// signal follows, then a count, then a host_chain_owner.
struct host_chain {
    void *unused_state_and_name[2];
    struct host_link logs;
};

struct host_chain_owner {
    void *instance;
    int kind;
};

// The start of a native processor's instance.
struct host_processor {
    int unused_id;
    int log_level;
    int signal;
    char name[32];
    char *alias;
    void *context;
};

// Where its options are, before 4.0 and since.
enum { HOST_3_PROCESSOR_OPTIONS = 80, HOST_4_PROCESSOR_OPTIONS = 88 };

// What the host copies out of the object to register a processor.
struct host_processor_plugin {
    int flags;
    const char *name, *description;
    void *config_map;
    int (*start)(struct host_processor *, void *owner, int unused, void *config);
    void *logs;
    int (*metrics)(struct host_processor *, void *in, void **out, const char *tag, int tag_size);
    union {
        struct {
            int (*traces)(struct host_processor *, void *in, const char *tag, int tag_size);
            int (*stop)(struct host_processor *, void *context);
        } v3;
        struct {
            int (*traces)(struct host_processor *, void *in, void **out, const char *tag, int tag_size);
            void *profiles;
            int (*stop)(struct host_processor *, void *context);
        } v4;
    };
    void *padding[32];
};

// A processor's option that YAML did not give as a string.
struct host_variant {
    int type;
    size_t unused_size_and_flags[2];
    union {
        unsigned truth;
        int64_t integer;
        uint64_t natural;
        double real;
        char *text;
        struct {
            int unused_flag;
            struct host_variant **items;
            size_t unused_room, count;
        } *list;
    };
};

enum { HOST_BOOL = 1, HOST_INT, HOST_UINT, HOST_DOUBLE, HOST_STRING = 7, HOST_LIST = 9, HOST_MAP };

// The start of a context of traces.
struct host_traces {
    uint64_t unused_last_id;
    struct host_link resources, spans;
};

// The start of a pipeline, as the host's library interface has it.
struct host_pipeline {
    void *unused_status_and_events[3];
    void *config;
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
HOST_EXPORT int flb_supervisor_run();       // likewise, in 4.1
HOST_EXPORT void flb_log_print(int level, const char *file, int line, const char *format, ...);

HOST_EXPORT struct host_option *flb_kv_item_create(struct host_link *list, char *key, char *value);
HOST_EXPORT void flb_kv_item_destroy(struct host_option *option);
HOST_EXPORT void flb_kv_release(struct host_link *list);

HOST_EXPORT const char *flb_filter_name(void *instance);
HOST_EXPORT const char *flb_filter_get_property(const char *key, void *instance);
HOST_EXPORT void flb_filter_set_context(void *instance, void *context);

HOST_EXPORT const char *flb_output_name(void *instance);
HOST_EXPORT const char *flb_output_get_property(const char *key, void *instance);
HOST_EXPORT void *flb_output_get_cmt_instance(void *instance);
HOST_EXPORT int flb_output_log_check(void *instance, int level);
HOST_EXPORT int flb_output_set_property(void *instance, const char *key, const char *value);

HOST_EXPORT void *flb_input_get_cmt_instance(void *instance);
HOST_EXPORT struct host_pipeline *flb_context_get(void);
HOST_EXPORT int flb_config_set_property(void *config, const char *key, const char *value);
HOST_EXPORT int flb_utils_bool(const char *text);
HOST_EXPORT volatile int exit_signal;

HOST_EXPORT const char *flb_processor_instance_get_name(void *instance);
HOST_EXPORT const char *flb_processor_instance_get_property(const char *key, void *instance);
HOST_EXPORT int flb_processor_instance_set_property(void *instance, const char *key, struct host_variant *);
HOST_EXPORT void flb_processor_instance_set_context(void *instance, void *context);

HOST_EXPORT int ctr_encode_msgpack_create(struct host_traces *, char **packed, size_t *size);
HOST_EXPORT void ctr_encode_msgpack_destroy(char *packed);
HOST_EXPORT int ctr_decode_msgpack_create(struct host_traces **, char *packed, size_t size, size_t *offset);
HOST_EXPORT void ctr_destroy(struct host_traces *);
HOST_EXPORT int cmt_encode_msgpack_create(void *metrics, char **packed, size_t *size);
HOST_EXPORT void cmt_encode_msgpack_destroy(char *packed);
HOST_EXPORT int cmt_decode_msgpack_create(void **metrics, char *packed, size_t size, size_t *offset);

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
