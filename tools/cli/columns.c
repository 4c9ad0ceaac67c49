#include "columns.h"

#include <ctype.h>
#include <string.h>

#define UNKNOWN RAY_WIDTH

typedef struct column_name {
    char letters[32];
} column_name;

/* "Ray_Origin X [mm]" becomes "originx". It is empty if it is too long to be a known one. */
static column_name simplify(field name) {
    column_name simple = {{0}};
    size_t length = 0;
    bool in_brackets = false;
    for (size_t i = 0; i < name.length; i++) {
        const unsigned char c = (unsigned char)name.text[i];
        in_brackets = (in_brackets || (length > 0 && strchr("([", c))) && !strchr(")]", c);
        if (!in_brackets && (isalnum(c) || c >= 0x80)) {
            simple.letters[length++] = (char)tolower(c);
        }
        if (length == sizeof simple.letters) {
            return (column_name){{0}};
        }
    }
    if (strncmp(simple.letters, "ray", 3) == 0) {
        memmove(simple.letters, simple.letters + 3, sizeof simple.letters - 3);
    }
    return simple;
}

static bool is_axis(char letter) {
    return letter >= 'x' && letter <= 'z';
}

/* 0 to 2, or UNKNOWN. The name loses its axis, which is its last letter or else its first. */
static size_t take_axis(column_name *name) {
    const size_t length = strlen(name->letters);
    char *axis = length > 0 && is_axis(name->letters[length - 1]) ? &name->letters[length - 1]
                                                                  : name->letters;
    if (!is_axis(*axis)) {
        return UNKNOWN;
    }
    const size_t found = (size_t)(*axis - 'x');
    memmove(axis, axis + 1, strlen(axis));
    return found;
}

static bool is_among(const column_name *name, const char *const *words) {
    while (*words && strcmp(name->letters, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

/* Its place in x, y, z, dx, dy, dz, or UNKNOWN. */
static size_t place_of(field name) {
    static const char *const origins[] = {"",     "o",   "org",      "orig",  "origin",
                                          "p",    "pos", "position", "point", "start",
                                          "from", "eye", "0",        NULL};
    static const char *const directions[] = {"d", "dir", "direction", "v", "vector", NULL};
    static const char *const lone_directions[] = {"u", "v", "w", "i", "j", "k"};
    column_name simple = simplify(name);
    for (size_t i = 0; i < sizeof lone_directions / sizeof *lone_directions; i++) {
        if (strcmp(simple.letters, lone_directions[i]) == 0) {
            return POINT_WIDTH + i % 3;
        }
    }
    const size_t axis = take_axis(&simple);
    if (axis != UNKNOWN && is_among(&simple, directions)) {
        return POINT_WIDTH + axis;
    }
    return is_among(&simple, origins) ? axis : UNKNOWN;
}

column_map columns_in_order(size_t width) {
    return (column_map){width, {0, 1, 2, 3, 4, 5}};
}

bool columns_find(const field_list *names, size_t width, column_map *map) {
    size_t uses[UNKNOWN + 1] = {0};
    column_map found = {.field_count = names->count};
    for (size_t i = 0; i < names->count; i++) {
        const size_t place = place_of(names->items[i]);
        uses[place]++;
        if (place < width) {
            found.field_of[place] = i;
        }
    }
    for (size_t place = 0; place < width; place++) {
        if (uses[place] != 1) {
            return false;
        }
    }
    *map = found;
    return true;
}

bool columns_are_out_of_order(const field_list *names) {
    for (size_t i = 0; i < names->count; i++) {
        column_name simple = simplify(names->items[i]);
        const size_t axis = take_axis(&simple);
        const size_t place = place_of(names->items[i]);
        const bool is_bare_axis = simple.letters[0] == '\0'; /* as in x, y, z, x, y, z */
        if ((axis != UNKNOWN && axis != i % 3) ||
            (place != UNKNOWN && place != i && !is_bare_axis)) {
            return true;
        }
    }
    return false;
}

bool columns_close_up(column_map *map, size_t width) {
    column_map closed = {.field_count = width};
    bool is_usual = true;
    bool is_one_run = true;
    for (size_t place = 0; place < width; place++) {
        for (size_t other = 0; other < width; other++) {
            closed.field_of[place] += map->field_of[other] < map->field_of[place];
            is_one_run &= map->field_of[other] < map->field_of[place] + width;
        }
        is_usual &= closed.field_of[place] == place;
    }
    *map = closed;
    return is_usual || is_one_run;
}
