// The host's services, in shapes that Go can call.
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "_cgo_export.h"

struct host_option *redact_next_option(struct host_link *list, struct host_option *after)
{
    struct host_link *next = after ? after->link.next : list->next;
    if (next == list) {
        return NULL;
    }
    return (struct host_option *)((char *)next - offsetof(struct host_option, link));
}

// Reads the option "active", which may be absent, as the host does.
bool redact_means_inactive(const char *active)
{
    return active && (strcasecmp(active, "false") == 0 || strcmp(active, "0") == 0);
}

void redact_log(int level, const char *text)
{
    if (flb_log_print) {
        flb_log_print(level, NULL, 0, "%s", text);
    } else {
        fprintf(stderr, "%s\n", text);
    }
}

static void tick(void *config, void *id)
{
    (void)config;
    redact_repair_signals();
    redactTick((uintptr_t)id);
}

// The timer belongs to the calling thread's scheduler, and ends with it.
bool redact_start_ticks(uintptr_t id)
{
    void *scheduler = flb_sched_ctx_get();
    return scheduler &&
           flb_sched_timer_cb_create(scheduler, HOST_TIMER_REPEATS, 500, tick, (void *)id, NULL) == 0;
}

void *redact_new_metric(void *metrics, bool gauge, char *name, char *help, int labels, char **keys)
{
    return (gauge ? cmt_gauge_create : cmt_counter_create)(metrics, "fluentbit", "redact", name, help, labels, keys);
}

void redact_write_metric(void *metric, bool gauge, uint64_t nanoseconds, double amount, int labels, char **values)
{
    (gauge ? cmt_gauge_set : cmt_counter_add)(metric, nanoseconds, amount, labels, values);
}

// The host frees the copy. Go's own C.malloc would end the process on failure.
void *redact_copy(const void *data, size_t size)
{
    void *copy = malloc(size);
    return copy ? memcpy(copy, data, size) : NULL;
}
