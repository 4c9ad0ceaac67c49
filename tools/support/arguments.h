/* The grammar of the tools' command lines: words, "--flag", "--flag value", "--flag=value", and
 * "--" before words that start with a dash. */
#ifndef FASTPICK_TOOLS_ARGUMENTS_H
#define FASTPICK_TOOLS_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>

#define EXIT_USAGE 2

typedef struct flag_spec {
    const char *name;
    const char *short_name; /* or NULL */
    const char *value;      /* its shape, or NULL if it takes none */
    const char *help;
    const char *wanted; /* what a good value is, for the message about a bad one */
    unsigned group;     /* the program's own to use */
} flag_spec;

typedef struct grammar {
    const char *program;
    const flag_spec *flags;
    size_t flag_count;
    /* Stores flags[which], with NULL for a switch's value. False if the value is bad. */
    bool (*take_flag)(size_t which, const char *value, void *parsed);
    /* False after it has complained. */
    bool (*take_word)(const char *word, void *parsed);
    /* Prints one line, as printf would, and returns false. */
    bool (*complain)(const char *format, ...);
} grammar;

/* Takes main's arguments. At the first mistake, complains and returns false. */
bool arguments_parse(const grammar *rules, int count, char **arguments, void *parsed);

/* Its line of the help. */
void flag_print(const flag_spec *spec);

#endif
