// The functions that a host offers its plugins.
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "standin.h"

#ifndef BEFORE_3_2
int flb_notification_enqueue(void)
{
    abort();
}
#endif

_Thread_local bool large_allocations_fail;
extern void *__libc_malloc(size_t);

void *malloc(size_t size)
{
    return large_allocations_fail && size > 4096 ? NULL : __libc_malloc(size);
}

// A stack whose overflow is a crash, and not quiet damage to the heap.
char *guarded_stack(size_t size)
{
    size_t page = getpagesize();
    char *memory = mmap(NULL, page + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory, page, PROT_NONE);
    return memory + page;
}

const char *const level_names[6] = {"off", "error", "warn", "info", "debug", "trace"};

void flb_log_print(int level, const char *file, int line, const char *format, ...)
{
    (void)file, (void)line;
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "[%5s] %s\n", level_names[level], text);
}

static struct property *property_at(struct link *link)
{
    return (struct property *)((char *)link - offsetof(struct property, link));
}

struct property *flb_kv_item_create(struct link *list, char *key, char *value)
{
    struct property *p = malloc(sizeof *p);
    *p = (struct property){strdup(key), strdup(value), {list->prev, list}};
    list->prev->next = &p->link;
    list->prev = &p->link;
    return p;
}

void flb_kv_release(struct link *list)
{
    while (list->next != list) {
        struct property *p = property_at(list->next);
        list->next = p->link.next;
        free(p->key);
        free(p->value);
        free(p);
    }
}

const char *flb_filter_get_property(const char *key, struct instance *s)
{
    for (struct link *at = s->properties.next; at != &s->properties; at = at->next) {
        if (strcasecmp(property_at(at)->key, key) == 0) {
            return property_at(at)->value;
        }
    }
    return NULL;
}

const char *flb_filter_name(struct instance *s) { return s->alias ? s->alias : s->name; }
void flb_filter_set_context(struct instance *s, void *context) { s->context = context; }
const char *flb_output_get_property(const char *key, struct instance *s) { return flb_filter_get_property(key, s); }
const char *flb_output_name(struct instance *s) { return flb_filter_name(s); }
void *flb_output_get_cmt_instance(struct instance *s) { return s->metrics; }
int flb_output_log_check(struct instance *s, int level) { return s->log_level >= level; }

// Timers belong to the thread that made them.
static _Thread_local struct timer {
    void (*callback)(void *, void *);
    void *data;
    struct timer *next;
} *timers;

void *flb_sched_ctx_get(void) { return &timers; }

int flb_sched_timer_cb_create(struct timer **list, int type, int milliseconds,
                              void (*callback)(void *, void *), void *data, void **handle)
{
    (void)type, (void)milliseconds, (void)handle;
    struct timer *timer = malloc(sizeof *timer);
    *timer = (struct timer){callback, data, *list};
    *list = timer;
    return 0;
}

// Runs them all ten times a second, whatever they asked for, to keep tests short.
bool run_timers(void *config)
{
    static int64_t last;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t tenth = now.tv_sec * 10 + now.tv_nsec / 100000000;
    if (tenth == last) {
        return false;
    }
    last = tenth;
    for (struct timer *timer = timers; timer; timer = timer->next) {
        timer->callback(config, timer->data);
    }
    return true;
}

struct metric {
    char *space;
    struct metrics *owner;
    char *subsystem, *name, *keys[16];
    struct series {
        char *labels;
        double value;
        struct series *next;
    } *series;
    struct metric *next;
};

struct metric *cmt_counter_create(struct metrics *owner, char *space, char *subsystem, char *name,
                                  char *help, int labels, char **keys)
{
    (void)help;
    struct metric *m = malloc(sizeof *m);
    *m = (struct metric){strdup(space), owner, strdup(subsystem), strdup(name), .next = owner->first};
    for (int i = 0; i < labels; i++) {
        m->keys[i] = strdup(keys[i]);
    }
    return owner->first = m;
}

struct metric *cmt_gauge_create(struct metrics *owner, char *space, char *subsystem, char *name,
                                char *help, int labels, char **keys)
{
    return cmt_counter_create(owner, space, subsystem, name, help, labels, keys);
}

static double *value_of(struct metric *m, int count, char **values)
{
    char labels[8192];
    int used = 0;
    for (int i = 0; i < count; i++) {
        used += snprintf(labels + used, sizeof labels - used, "%s%s=\"%.400s\"", i ? "," : "", m->keys[i], values[i]);
    }
    struct series *s = m->series;
    while (s && strcmp(s->labels, labels) != 0) {
        s = s->next;
    }
    if (!s) {
        s = malloc(sizeof *s);
        *s = (struct series){strdup(labels), 0, m->series};
        m->series = s;
    }
    return &s->value;
}

int cmt_counter_add(struct metric *m, uint64_t time, double amount, int count, char **values)
{
    (void)time;
    *value_of(m, count, values) += amount;
    return 0;
}

int cmt_gauge_set(struct metric *m, uint64_t time, double value, int count, char **values)
{
    (void)time;
    *value_of(m, count, values) = value;
    return 0;
}

void print_metrics(FILE *file, struct metrics *all)
{
    for (struct metric *m = all->first; m; m = m->next) {
        for (struct series *s = m->series; s; s = s->next) {
            fprintf(file, "%s_%s_%s{%s} %.17g\n", m->space, m->subsystem, m->name, s->labels, s->value);
        }
    }
}
