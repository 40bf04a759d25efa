// A stand-in for Fluent Bit, for machines that have none. It loads the plugin,
// exports the functions that the plugin calls, and has the habits that matter to
// it: the order of a hot reload, signal handlers that install themselves again,
// small stacks, dlclose, and a fork in daemon mode.
//
//   standin [-e OBJECT]... [-d] [--dry-run] -c FILE
//
// FILE is in the classic format, with these sections:
//
//   [SERVICE]    log_level; metrics_file, rewritten on each tick
//   [INPUT]      unix_path, for Forward messages; or path, read once
//   [FILTER]     redact
//   [PROCESSOR]  redact, which a reload does not check
//   [TRACES]     redact, which is only started, since this host lacks what it needs
//   [OUTPUT]     redact; file, which appends the batch to path/file; stdout
//
// Two tags ask for what a real host cannot be made to do: under "no-memory",
// large allocations fail; under "unreadable", the batch's address is bad.
// -DMOVE_OPTIONS and -DMOVE_METRICS change an instance's layout, and -DBEFORE_3_2
// leaves out the function by which the plugin knows that version.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fnmatch.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <ucontext.h>
#include <unistd.h>

#include "standin.h"

enum { MAX_SECTIONS = 512, MAX_OBJECTS = 4, MAX_PEERS = 16, SMALL_STACK = 24 << 10 };

struct pipeline {
    struct instance *sections[MAX_SECTIONS];
    int count;
    void *objects[MAX_OBJECTS];
    struct filter_plugin filter;
    struct processor_plugin processor;
    struct go_definition definition;
    void *go_object;
    int log_level;
    pthread_t engine;
    atomic_bool stopping;
    atomic_int started; // 1, or -1 on failure
};

static const char *config_path, *object_paths[MAX_OBJECTS];
static int object_count;
static volatile sig_atomic_t exit_wanted, reload_wanted;

#define EACH(p, s) for (struct instance **at_ = (p)->sections, *s; (s = *at_); at_++)

static bool is(struct instance *s, const char *kind, const char *plugin)
{
    return strcasecmp(s->kind, kind) == 0 && (!plugin || strcmp(s->plugin, plugin) == 0);
}

static bool is_filter(struct instance *s)
{
    return is(s, "filter", "redact") || is(s, "processor", "redact");
}

static bool is_active(struct instance *s)
{
    const char *active = flb_filter_get_property("active", s);
    return !active || strcasecmp(active, "false") != 0;
}

static int level_named(const char *name)
{
    for (int level = 0; level < 6; level++) {
        if (strcmp(name, level_names[level]) == 0) {
            return level;
        }
    }
    return 3;
}

static void set_property(struct pipeline *p, struct instance *s, char *key, char *value)
{
    if (strcasecmp(key, "name") == 0) {
        int id = 0;
        EACH(p, other) { id += other != s && is(other, s->kind, NULL) && !is(s, "processor", NULL); }
        s->plugin = strdup(value);
        snprintf(s->name, sizeof s->name, "%.16s.%d", value, id);
    } else if (strcasecmp(key, "match") == 0) {
        s->match = strdup(value);
    } else if (strcasecmp(key, "alias") == 0) {
        s->alias = strdup(value);
    } else if (strcasecmp(key, "log_level") == 0) {
        *(is(s, "service", NULL) ? &p->log_level : &s->log_level) = level_named(value);
    } else if (strcasecmp(key, "workers") != 0 && strcasecmp(key, "retry_limit") != 0) {
        flb_kv_item_create(&s->properties, key, value);
    }
}

static bool read_config(struct pipeline *p)
{
    FILE *file = fopen(config_path, "r");
    char line[4096], key[256], value[4096];
    struct instance *s = NULL;
    while (file && fgets(line, sizeof line, file)) {
        if (sscanf(line, "[%15[A-Z]]", key) == 1 && p->count < MAX_SECTIONS - 1) {
            s = p->sections[p->count++] = calloc(1, sizeof *s);
            *s = (struct instance){.log_level = -1, .kind = strdup(key), .plugin = "", .match = "*"};
            s->properties = (struct link){&s->properties, &s->properties};
            s->parent_processor = is(s, "processor", NULL) ? s : NULL;
        } else if (s && sscanf(line, " %255[^# \n] %4095[^\n]", key, value) == 2) {
            set_property(p, s, key, value);
        }
    }
    return file && fclose(file) == 0;
}

static struct pipeline *load(void)
{
    struct pipeline *p = calloc(1, sizeof *p);
    p->log_level = 3;
    for (int i = 0; i < object_count; i++) {
        if (!(p->objects[i] = dlopen(object_paths[i], RTLD_LAZY))) {
            flb_log_print(1, NULL, 0, "%s", dlerror());
            exit(1);
        }
        if (strncmp(basename(object_paths[i]), "flb-processor_", 14) == 0) {
            memcpy(&p->processor, dlsym(p->objects[i], "processor_redact_plugin"), sizeof p->processor);
        } else if (strncmp(basename(object_paths[i]), "flb-", 4) == 0) {
            memcpy(&p->filter, dlsym(p->objects[i], "filter_redact_plugin"), sizeof p->filter);
        } else {
            p->go_object = p->objects[i];
            ((int (*)(void *))dlsym(p->go_object, "FLBPluginRegister"))(&p->definition);
        }
    }
    if (!read_config(p)) {
        flb_log_print(1, NULL, 0, "cannot read %s", config_path);
        exit(1);
    }
    return p;
}

static void unload(struct pipeline *p)
{
    if (p->go_object) {
        ((void (*)(void *))dlsym(p->go_object, "FLBPluginUnregister"))(&p->definition);
    }
    for (int i = 0; i < object_count; i++) {
        dlclose(p->objects[i]);
    }
}

static bool check(struct pipeline *p)
{
    EACH(p, s) {
        if (is(s, "filter", "redact") && p->filter.pre_run(s, p, NULL) != 0) {
            return false;
        }
    }
    return true;
}

static bool start_instance(struct pipeline *p, struct instance *s)
{
    s->log_level = s->log_level < 0 ? p->log_level : s->log_level;
    s->metrics = calloc(1, sizeof *s->metrics);
    s->first_counter = cmt_counter_create(s->metrics, "fluentbit", "filter", "records_total", "", 0, NULL);
    if (is_filter(s) && is_active(s)) {
        return p->filter.pre_run(s, p, NULL) == 0 && p->filter.init(s, p, NULL) == 0;
    }
    if (is(s, "traces", "redact")) {
        return p->processor.init(s, s, 0, p) == 0;
    }
    if (is(s, "output", "redact")) {
        struct go_plugin plugin = {.instance = s, .context = &s->context};
        return ((int (*)(void *))dlsym(p->go_object, "FLBPluginInit"))(&plugin) == 1;
    }
    return true;
}

static void stop_instance(struct pipeline *p, struct instance *s)
{
    if (is_filter(s) && s->context) {
        p->filter.exit(s->context, p);
    } else if (is(s, "output", "redact")) {
        ((int (*)(void *))dlsym(p->go_object, "FLBPluginExitCtx"))(s->context);
    }
    // So that a use after exit shows.
    flb_kv_release(&s->properties);
    memset(s, 0xdd, sizeof *s);
}

static _Thread_local struct delivery {
    struct pipeline *pipeline;
    const char *tag;
    char *data;
    size_t size;
} current;

static void write_output(struct instance *s, struct delivery *d)
{
    if (is(s, "output", "redact")) {
        int (*flush)(void *, void *, size_t, const char *) = dlsym(d->pipeline->go_object, "FLBPluginFlushCtx");
        while (flush(s->context, d->data, d->size, d->tag) == 2 && !d->pipeline->stopping) {
            usleep(100000);
            run_timers(d->pipeline);
        }
    } else if (is(s, "output", "file")) {
        char *path;
        if (asprintf(&path, "%s/%s", flb_output_get_property("path", s), flb_output_get_property("file", s)) > 0) {
            FILE *file = fopen(path, "a");
            fwrite(d->data, 1, d->size, file);
            fclose(file);
            free(path);
        }
    } else {
        print_bodies((uint8_t *)d->data, d->size);
    }
}

static void run_pipeline(void)
{
    struct delivery *d = &current;
    EACH(d->pipeline, s) {
        if (d->size == 0 || fnmatch(s->match, d->tag, 0) != 0) {
            continue;
        }
        if (is(s, "output", NULL)) {
            write_output(s, d);
        } else if (is_filter(s) && (is_active(s) || s->parent_processor)) {
            void *in = strcmp(d->tag, "unreadable") == 0 ? (void *)8 : d->data, *out;
            size_t size;
            large_allocations_fail = strcmp(d->tag, "no-memory") == 0;
            int result = d->pipeline->filter.filter(in, d->size, d->tag, strlen(d->tag), &out, &size, s,
                                                    NULL, s->context, d->pipeline);
            large_allocations_fail = false;
            if (result == 1) {
                free(d->data);
                d->data = out;
                d->size = size;
            }
        }
    }
}

// Takes data over, and runs it through on a stack as small as a coroutine's.
static void deliver(struct pipeline *p, const char *tag, char *data, size_t size)
{
    static char *stack;
    ucontext_t caller, coroutine;
    stack = stack ? stack : guarded_stack(SMALL_STACK);
    current = (struct delivery){p, tag, data, size};
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = SMALL_STACK};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, run_pipeline, 0);
    swapcontext(&caller, &coroutine);
    free(current.data);
}

static bool receive(int peer, void *into, size_t size)
{
    for (ssize_t n; size > 0; size -= n, into = (char *)into + n) {
        if ((n = read(peer, into, size)) <= 0) {
            return false;
        }
    }
    return true;
}

// A message is an array of three: a str8, a bin32 and an empty map.
static bool serve_message(struct pipeline *p, int peer)
{
    uint8_t head[5];
    char tag[256] = {0};
    if (!receive(peer, head, 3) || !receive(peer, tag, head[2]) || !receive(peer, head, 5)) {
        return false;
    }
    size_t size = big_endian(head + 1, 4);
    char *data = malloc(size);
    if (!receive(peer, data, size) || !receive(peer, head, 1)) {
        free(data);
        return false;
    }
    deliver(p, tag, data, size);
    return true;
}

static void read_lines(struct pipeline *p, const char *path)
{
    FILE *file = fopen(path, "r");
    char line[4096];
    while (file && fgets(line, sizeof line, file)) {
        size_t length = strcspn(line, "\n");
        uint8_t head[] = {0x92, 0x92, 0, 0x80, 0x81, 0xa3, 'l', 'o', 'g', 0xda, length >> 8, length};
        char *record = malloc(sizeof head + length);
        memcpy(mempcpy(record, head, sizeof head), line, length);
        deliver(p, "tail.0", record, sizeof head + length);
    }
    exit_wanted = 1;
}

static int listen_at(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    unlink(path);
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) != 0 || listen(listener, 16) != 0) {
        perror(path);
        exit(1);
    }
    return listener;
}

static void write_metrics(struct pipeline *p, const char *path)
{
    char temporary[4096];
    snprintf(temporary, sizeof temporary, "%s.new", path);
    FILE *file = fopen(temporary, "w");
    if (file) {
        EACH(p, s) { print_metrics(file, s->metrics); }
        fclose(file);
        rename(temporary, path);
    }
}

static void *engine(void *pipeline)
{
    struct pipeline *p = pipeline;
    struct pollfd peers[MAX_PEERS] = {{.fd = -1}};
    const char *metrics_file = NULL, *value;
    int count = 1;

    EACH(p, s) {
        if (!start_instance(p, s)) {
            p->started = -1;
            return NULL;
        }
    }
    EACH(p, s) {
        if (is(s, "service", NULL)) {
            metrics_file = flb_output_get_property("metrics_file", s);
        } else if (is(s, "input", NULL) && (value = flb_output_get_property("unix_path", s))) {
            peers[0] = (struct pollfd){.fd = listen_at(value), .events = POLLIN};
        } else if (is(s, "input", NULL) && (value = flb_output_get_property("path", s))) {
            read_lines(p, value);
        }
    }
    p->started = 1;
    while (!p->stopping) {
        int ready = poll(peers, count, 20);
        for (int i = count - 1; ready > 0 && i > 0; i--) {
            if (peers[i].revents && !serve_message(p, peers[i].fd)) {
                close(peers[i].fd);
                peers[i] = peers[--count];
            }
        }
        if (ready > 0 && peers[0].revents && count < MAX_PEERS) {
            peers[count++] = (struct pollfd){.fd = accept(peers[0].fd, NULL, NULL), .events = POLLIN};
        }
        if (run_timers(p) && metrics_file) {
            write_metrics(p, metrics_file);
        }
    }
    while (count > 0) {
        close(peers[--count].fd);
    }
    EACH(p, s) { stop_instance(p, s); }
    return NULL;
}

static void start(struct pipeline *p)
{
    pthread_create(&p->engine, NULL, engine, p);
    while (p->started == 0) {
        usleep(1000);
    }
    if (p->started < 0) {
        exit(1);
    }
}

static void stop(struct pipeline *p)
{
    p->stopping = true;
    pthread_join(p->engine, NULL);
    unload(p);
}

static struct pipeline *reload(struct pipeline *old)
{
    struct pipeline *new = load();
    if (!check(new)) {
        unload(new);
        flb_log_print(1, NULL, 0, "[reload] Reloading is halted");
        return old;
    }
    stop(old);
    flb_log_print(3, NULL, 0, "[reload] start everything");
    start(new);
    return new;
}

static void on_signal(int number);

static void install_handlers(void)
{
    const int numbers[] = {SIGINT, SIGQUIT, SIGHUP, SIGCONT, SIGTERM, SIGSEGV, SIGFPE};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        signal(numbers[i], on_signal);
    }
}

static void on_signal(int number)
{
    static const char continued[] = "[engine] caught signal (SIGCONT)\n";
    if (number == SIGSEGV || number == SIGFPE) {
        abort();
    } else if (number == SIGHUP) {
        install_handlers();
        reload_wanted = 1;
    } else if (number == SIGCONT && write(STDERR_FILENO, continued, sizeof continued - 1) > 0) {
        install_handlers();
    } else {
        exit_wanted = 1;
    }
}

int flb_main(int argc, char **argv)
{
    bool detach = false, dry_run = false;
    for (int i = 1; i < argc; i++) {
        detach |= strcmp(argv[i], "-d") == 0;
        dry_run |= strcmp(argv[i], "--dry-run") == 0;
        if (strcmp(argv[i - 1], "-c") == 0) {
            config_path = argv[i];
        } else if (strcmp(argv[i - 1], "-e") == 0 && object_count < MAX_OBJECTS) {
            object_paths[object_count++] = argv[i];
        }
    }
    install_handlers();
    signal(SIGPIPE, SIG_IGN);

    struct pipeline *p = load();
    if (detach && fork() != 0) {
        return 0;
    }
    if (dry_run) {
        return check(p) ? 0 : 1;
    }
    start(p);
    while (!exit_wanted) {
        usleep(10000);
        if (reload_wanted) {
            reload_wanted = 0;
            p = reload(p);
        }
    }
    stop(p);
    return 0;
}

int main(int argc, char **argv)
{
    return flb_main(argc, argv);
}
