/* A model, read and ready to pick. */
#ifndef FASTPICK_CLI_WORLD_H
#define FASTPICK_CLI_WORLD_H

#include "model/model.h"
#include "options.h"
#include "support/number.h"

#include <fastpick/fastpick.h>

typedef struct world {
    model source;
    fpk_pool *pool;
    fpk_mesh **meshes; /* one for each of the source's */
    fpk_scene *scene;  /* an object's user_data is its place in source.instances */
    fpk_query query;   /* as the flags ask, but for its origin and its planes: see world_query_at */
    const world_plane *clip_planes;
    double origin_spacing; /* of the grid of query origins; 0 if the model has no origins */
    double load_seconds, build_seconds;
} world;

/* On failure, says why. Close the world either way. */
bool world_open(const options *chosen, world *opened);
void world_close(world *opened);

/* An instance of the model, without its origin. */
fpk_object_desc world_object_desc(const world *opened, size_t object);

/* A query as the flags ask, at an origin. It points into itself, so it is not to be copied. */
typedef struct local_query {
    fpk_query query;
    fpk_plane clip_planes[FPK_MAX_CLIP_PLANES];
} local_query;

/* The nearest point of a fixed grid, so that a ray gets the same answer in any batch. */
fpk_vec3d world_origin_near(const world *opened, fpk_vec3d point);
void world_query_at(const world *opened, fpk_vec3d origin, local_query *local);

/* From world space to a query's, and back. */
fpk_vec3 relative_to(fpk_vec3d origin, fpk_vec3d point);
position world_position(const world *opened, fpk_vec3d origin, fpk_vec3 offset);

/* Triangles, lines or points. In the world, each counts as often as it is placed. */
uint64_t primitive_count(const model_mesh *mesh, fpk_topology topology);
uint64_t world_count(const world *opened, fpk_topology topology);

#endif
