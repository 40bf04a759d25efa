// Reads the settings that the host keeps from an output. It exports no getter for
// them, so each is found by letting its setter write a mark, which is then taken back.
#include <stdio.h>
#include <string.h>

#include "bridge.h"

enum { MARK = 4711903, SEARCHED_CONFIG = 256, MAX_SEARCHED = 4096 };

typedef int setter(void *object, const char *key, const char *value);

// Sets an option, and returns the int that came to equal mark, with its old value, or null.
static int *set_and_find(setter *set, void *object, size_t size, const char *key, const char *value, int mark, int *old)
{
    int before[MAX_SEARCHED / sizeof(int)], *now = object;
    size = size < sizeof before ? size : sizeof before;
    memcpy(before, object, size);
    set(object, key, value);
    for (size_t i = 0; i < size / sizeof(int); i++) {
        if (now[i] == mark && before[i] != mark) {
            *old = before[i];
            return &now[i];
        }
    }
    return NULL;
}

// Returns where a whole-number option is kept, or null. It keeps its value.
static int *find_number(setter *set, void *object, size_t size, const char *key)
{
    char text[16];
    int old;
    snprintf(text, sizeof text, "%d", MARK);
    int *place = set_and_find(set, object, size, key, text, MARK, &old);
    if (place) {
        *place = old;
    }
    return place;
}

// From 5.0, the int after the limit says that the user set it. Before that it is 0
// for this output, so a limit of 1 cannot be told from the default.
static void lift_default_retry_limit(void *instance, size_t size)
{
    int before[MAX_SEARCHED / sizeof(int)];
    memcpy(before, instance, size);
    int *limit = find_number(flb_output_set_property, instance, size, "retry_limit");
    if (limit && *limit == 1 && before[limit + 1 - (int *)instance] == 0) {
        flb_output_set_property(instance, "retry_limit", "no_limits");
    }
}

// All that it reads lies before the instance's options, whose place is known.
struct redact_output_settings redact_settle_output(struct host_go_output *output, struct host_link *options)
{
    struct redact_output_settings settings = {0};
    void *instance = output->instance;
    size_t size = (char *)options - (char *)instance;
    if (!flb_output_set_property || !flb_config_set_property || !flb_context_get || size > MAX_SEARCHED) {
        return settings;
    }
    int was_on;
    settings.tls = set_and_find(flb_output_set_property, instance, size, "tls", "off", 0, &was_on) != NULL;
    lift_default_retry_limit(instance, size);
    int *port = find_number(flb_output_set_property, instance, size, "port");
    if (port) {
        settings.port = *port;
        settings.host = ((char **)port)[1];
    }
    struct host_pipeline *pipeline = flb_context_get();
    if (pipeline) {
        settings.grace = find_number(flb_config_set_property, pipeline->config, SEARCHED_CONFIG, "grace");
    }
    return settings;
}

bool redact_told_to_stop(void)
{
    return &exit_signal && exit_signal != 0;
}
