/* Asks the library in batches, and reports a record for each ray, crossing or point. */
#ifndef FASTPICK_CLI_TABLE_H
#define FASTPICK_CLI_TABLE_H

#include "rows.h"
#include "world.h"

/* Answers a file of rays or points as it arrives. On failure, says why. */
bool table_of_file(const options *chosen, const world *opened, row_reader *reader);

/* Every crossing of one ray, which is relative to `origin` and whose direction has that length. */
bool table_of_crossings(const options *chosen, const world *opened, fpk_vec3d origin,
                        const fpk_ray *ray, float length);

#endif
