// The stand-in's side of the interface. It shares no header with the plugin, so
// that a mistake in the plugin's is not repeated here.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct link {
    struct link *prev, *next;
};

struct property {
    char *key, *value;
    struct link link;
};

struct metrics {
    struct metric *first;
};

// A section of the configuration, whatever its kind.
struct instance {
    int event_type, id, log_level, log_interval;
    char name[32];
    char *alias, *match;
    void *match_regex, *parent_processor, *context, *data, *definition;
#ifdef MOVE_OPTIONS
    void *gap;
#endif
    struct link properties;
    void *config_map;
    struct link siblings;
#ifdef MOVE_METRICS
    char gap[8];
#endif
    struct metrics *metrics;
    struct metric *first_counter;
    char *kind, *plugin;
};

struct filter_plugin {
    int event_type, flags;
    char *name, *description;
    void *config_map;
    int (*pre_run)(struct instance *, void *, void *);
    int (*init)(struct instance *, void *, void *);
    int (*filter)(const void *, size_t, const char *, int, void **, size_t *, struct instance *,
                  void *, void *, void *);
    int (*exit)(void *, void *);
    void *notification;
    struct link siblings;
};

struct processor_plugin {
    int flags;
    char *name, *description;
    void *config_map;
    int (*init)(struct instance *, void *, int, void *);
};

struct go_definition {
    int type, proxy, flags;
    char *name, *description;
};

struct go_plugin {
    void *name, *api, *instance;
    void **context;
};

// exports.c
extern const char *const level_names[6];
extern _Thread_local bool large_allocations_fail;
void flb_log_print(int level, const char *file, int line, const char *format, ...);
struct property *flb_kv_item_create(struct link *list, char *key, char *value);
void flb_kv_release(struct link *list);
const char *flb_filter_get_property(const char *key, struct instance *);
const char *flb_output_get_property(const char *key, struct instance *);
struct metric *cmt_counter_create(struct metrics *, char *space, char *subsystem, char *name,
                                  char *help, int labels, char **keys);
void print_metrics(FILE *, struct metrics *);
bool run_timers(void *config);
char *guarded_stack(size_t size);

// json.c
uint64_t big_endian(const uint8_t *bytes, int size);
void print_bodies(const uint8_t *batch, size_t size);
