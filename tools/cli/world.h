/* A model, read and ready to pick. */
#ifndef FASTPICK_CLI_WORLD_H
#define FASTPICK_CLI_WORLD_H

#include "model/model.h"
#include "options.h"

#include <fastpick/fastpick.h>

typedef struct world {
    model source;
    fpk_pool *pool;
    fpk_mesh **meshes; /* one for each of the source's */
    fpk_scene *scene;  /* an object's user_data is its place in source.instances */
    fpk_query query;   /* as the flags ask */
    double load_seconds, build_seconds;
} world;

/* On failure, says why. Close the world either way. */
bool world_open(const options *chosen, world *opened);
void world_close(world *opened);

/* Triangles, lines or points, each counted as often as it is placed. */
uint64_t world_count(const world *opened, fpk_topology topology);

#endif
