#include "columns.h"

#include <ctype.h>
#include <string.h>

#define NO_AXIS 3

/* "dir_y" has the stem "dir" and the axis 1. */
typedef struct column_name {
    char stem[32];
    size_t axis;
} column_name;

static const char *const origin_stems[] = {"",     "o",   "org",      "orig",  "origin",
                                           "p",    "pos", "position", "point", "start",
                                           "from", "eye", "0",        NULL};
static const char *const direction_stems[] = {"d",      "dir", "direction", "v",
                                              "vector", "uvw", "ijk",       NULL};

/* "Ray_Origin X [mm]" becomes "originx". It is empty if it is too long to be a known one. */
static column_name simplify(field name) {
    column_name simple = {.axis = NO_AXIS};
    size_t length = 0;
    bool in_brackets = false;
    for (size_t i = 0; i < name.length; i++) {
        const unsigned char c = (unsigned char)name.text[i];
        in_brackets = (in_brackets || (length > 0 && strchr("([", c))) && !strchr(")]", c);
        if (!in_brackets && (isalnum(c) || c >= 0x80)) {
            simple.stem[length++] = (char)tolower(c);
        }
        if (length == sizeof simple.stem) {
            return (column_name){.axis = NO_AXIS};
        }
    }
    if (strncmp(simple.stem, "ray", 3) == 0) {
        memmove(simple.stem, simple.stem + 3, sizeof simple.stem - 3);
    }
    return simple;
}

static bool is_axis(char letter) {
    return letter >= 'x' && letter <= 'z';
}

/* The axis is the last letter or else the first. A lone letter of u, v, w or i, j, k is one too. */
static column_name read_name(field text) {
    column_name name = simplify(text);
    const size_t length = strlen(name.stem);
    char *axis = length > 0 && is_axis(name.stem[length - 1]) ? &name.stem[length - 1] : name.stem;
    if (is_axis(*axis)) {
        name.axis = (size_t)(*axis - 'x');
        memmove(axis, axis + 1, strlen(axis));
    } else if (length == 1 && strchr("uvw", *axis)) {
        name = (column_name){"uvw", (size_t)(*axis - 'u')};
    } else if (length == 1 && strchr("ijk", *axis)) {
        name = (column_name){"ijk", (size_t)(*axis - 'i')};
    }
    return name;
}

static bool is_among(const char *stem, const char *const *stems) {
    while (*stems && strcmp(stem, *stems) != 0) {
        stems++;
    }
    return *stems != NULL;
}

/* True if just one of the stems names all three axes, each once. So an index "i", or a pixel's "x"
 * and "y", is no rival to the columns of a ray. */
static bool find_vector(const field_list *names, const char *const *stems, size_t field_of[3]) {
    size_t vector_count = 0;
    for (; *stems; stems++) {
        size_t uses[NO_AXIS + 1] = {0};
        size_t places[NO_AXIS + 1] = {0};
        for (size_t i = 0; i < names->count; i++) {
            const column_name name = read_name(names->items[i]);
            const size_t axis = strcmp(name.stem, *stems) == 0 ? name.axis : NO_AXIS;
            uses[axis]++;
            places[axis] = i;
        }
        if (uses[0] > 0 && uses[1] > 0 && uses[2] > 0) {
            vector_count += uses[0] * uses[1] * uses[2];
            memcpy(field_of, places, 3 * sizeof *places);
        }
    }
    return vector_count == 1;
}

column_map columns_in_order(size_t first, size_t width) {
    column_map map = {.field_count = first + width};
    for (size_t place = 0; place < width; place++) {
        map.field_of[place] = first + place;
    }
    return map;
}

bool columns_find(const field_list *names, size_t width, column_map *map) {
    column_map found = {.field_count = names->count};
    if (!find_vector(names, origin_stems, found.field_of) ||
        (width == RAY_WIDTH &&
         !find_vector(names, direction_stems, &found.field_of[POINT_WIDTH]))) {
        return false;
    }
    *map = found;
    return true;
}

bool columns_are_out_of_order(const field *names, size_t width) {
    for (size_t i = 0; i < width; i++) {
        const column_name name = read_name(names[i]);
        const bool is_bare_axis = name.stem[0] == '\0'; /* as in x, y, z, x, y, z */
        const bool is_in_other_half =
            !is_bare_axis && is_among(name.stem, i < POINT_WIDTH ? direction_stems : origin_stems);
        if (name.axis != NO_AXIS && (name.axis != i % 3 || is_in_other_half)) {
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
