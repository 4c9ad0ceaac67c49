/* What the names in a header say of its columns. */
#ifndef FASTPICK_CLI_COLUMNS_H
#define FASTPICK_CLI_COLUMNS_H

#include "fields.h"

#define POINT_WIDTH 3 /* x, y, z */
#define RAY_WIDTH 6   /* x, y, z, dx, dy, dz */

typedef struct column_map {
    size_t field_count;
    size_t field_of[RAY_WIDTH]; /* for each number of a row */
} column_map;

/* The usual order, from the field `first` on. */
column_map columns_in_order(size_t first, size_t width);

/* True if the names tell where each of the `width` numbers is. Other columns may be among them. */
bool columns_find(const field_list *names, size_t width, column_map *map);

/* Whether any name speaks against the usual order, as "y" does in the first place. */
bool columns_are_out_of_order(const field *names, size_t width);

/* Keeps the order, and drops the other columns. False if that order is unusual and they stand
 * among the names, which then may be no header at all: "z is up, y is north, x is east". */
bool columns_close_up(column_map *map, size_t width);

#endif
