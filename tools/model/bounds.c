/* Tight bounds take every vertex of every instance, which for a forest of a million trees is too
 * many. So each mesh gets a binary tree of AABBs over its vertices, and a subtree that lies inside
 * the bounds so far is skipped. Vertices are numbered in the order of the faces, so neighbours in
 * that order lie close, and nothing needs sorting. */
#include "model/bounds.h"

#include "model/affine.h"
#include "support/aabb.h"

#include <stdlib.h>

#define LEAF_SIZE 32U     /* vertices */
#define SAMPLE_COUNT 256U /* vertices, at most */

/* The root is node 1, node n has the children 2n and 2n + 1, and the leaves start at leaf_count. */
typedef struct vertex_tree {
    fpk_box *nodes;
    size_t leaf_count; /* a power of 2 */
} vertex_tree;

static fpk_vec3d column_of(const model_instance *instance, size_t column) {
    return vec3d_from_float(to_fpk(glms_vec3(instance->transform.col[column])));
}

static affine to_world_of(const model_instance *instance) {
    return (affine){column_of(instance, 0), column_of(instance, 1), column_of(instance, 2),
                    vec3d_add_scaled(instance->origin, 1, column_of(instance, 3))};
}

static void grow_by_vertices(model_aabb *bounds, const affine *to_world, const model_mesh *mesh,
                             size_t first, size_t count) {
    for (size_t i = first; i < first + count && i < mesh->vertex_count; i++) {
        model_aabb_grow(bounds, affine_point(to_world, vec3d_from_float(mesh->positions[i])));
    }
}

static vertex_tree build_tree(const model_mesh *mesh) {
    vertex_tree tree = {.leaf_count = 1};
    while (tree.leaf_count * LEAF_SIZE < mesh->vertex_count) {
        tree.leaf_count *= 2;
    }
    tree.nodes = calloc(2 * tree.leaf_count, sizeof *tree.nodes);
    for (size_t node = 2 * tree.leaf_count - 1; tree.nodes && node > 0; node--) {
        fpk_box aabb = aabb_empty();
        if (node < tree.leaf_count) {
            for (size_t child = 2 * node; child <= 2 * node + 1; child++) {
                const fpk_box part = tree.nodes[child];
                aabb = aabb_is_empty(part) ? aabb : aabb_grow(aabb_grow(aabb, part.min), part.max);
            }
        } else {
            const size_t first = (node - tree.leaf_count) * LEAF_SIZE;
            for (size_t i = first; i < first + LEAF_SIZE && i < mesh->vertex_count; i++) {
                aabb = aabb_grow(aabb, mesh->positions[i]);
            }
        }
        tree.nodes[node] = aabb;
    }
    return tree;
}

/* The corner of the AABB that lies farthest in a direction. */
static fpk_vec3d support(fpk_box aabb, double x, double y, double z) {
    return (fpk_vec3d){x < 0 ? aabb.min.x : aabb.max.x, y < 0 ? aabb.min.y : aabb.max.y,
                       z < 0 ? aabb.min.z : aabb.max.z};
}

/* Corners are rounded as vertices are, so a thing that stands on the ground is inside. */
static bool lies_inside(const model_aabb *bounds, const affine *m, fpk_box aabb) {
    return affine_point(m, support(aabb, m->x.x, m->y.x, m->z.x)).x <= bounds->max.x &&
           affine_point(m, support(aabb, m->x.y, m->y.y, m->z.y)).y <= bounds->max.y &&
           affine_point(m, support(aabb, m->x.z, m->y.z, m->z.z)).z <= bounds->max.z &&
           affine_point(m, support(aabb, -m->x.x, -m->y.x, -m->z.x)).x >= bounds->min.x &&
           affine_point(m, support(aabb, -m->x.y, -m->y.y, -m->z.y)).y >= bounds->min.y &&
           affine_point(m, support(aabb, -m->x.z, -m->y.z, -m->z.z)).z >= bounds->min.z;
}

static void grow_by_subtree(model_aabb *bounds, const affine *to_world, const model_mesh *mesh,
                            const vertex_tree *tree, size_t node) {
    if (!tree->nodes || aabb_is_empty(tree->nodes[node]) ||
        lies_inside(bounds, to_world, tree->nodes[node])) {
        return;
    }
    if (node >= tree->leaf_count) {
        grow_by_vertices(bounds, to_world, mesh, (node - tree->leaf_count) * LEAF_SIZE, LEAF_SIZE);
        return;
    }
    grow_by_subtree(bounds, to_world, mesh, tree, 2 * node);
    grow_by_subtree(bounds, to_world, mesh, tree, 2 * node + 1);
}

/* From empty bounds little would be skipped, so a sample of the vertices comes first. */
static void grow_by_sample(model_aabb *bounds, const affine *to_world, const model_mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i += mesh->vertex_count / SAMPLE_COUNT + LEAF_SIZE) {
        grow_by_vertices(bounds, to_world, mesh, i, 1);
    }
}

/* Into one AABB, or into one for each instance. */
static bool find_bounds(const model *loaded, bool for_each, model_aabb *bounds) {
    vertex_tree *trees = calloc(loaded->mesh_count, sizeof *trees);
    bool allocated = trees != NULL;
    for (size_t i = 0; allocated && i < loaded->mesh_count; i++) {
        trees[i] = build_tree(&loaded->meshes[i]);
        allocated = trees[i].nodes != NULL;
    }
    *bounds = model_aabb_empty();
    for (size_t i = 0; allocated && i < loaded->instance_count; i++) {
        const uint32_t mesh = loaded->instances[i].mesh;
        const affine to_world = to_world_of(&loaded->instances[i]);
        model_aabb *grown = for_each ? &bounds[i] : bounds;
        if (for_each) {
            *grown = model_aabb_empty();
            grow_by_sample(grown, &to_world, &loaded->meshes[mesh]);
        }
        grow_by_subtree(grown, &to_world, &loaded->meshes[mesh], &trees[mesh], 1);
    }
    for (size_t i = 0; trees && i < loaded->mesh_count; i++) {
        free(trees[i].nodes);
    }
    free(trees);
    return allocated;
}

bool bounds_of_model(const model *loaded, model_aabb *bounds) {
    return find_bounds(loaded, false, bounds);
}

bool model_instance_bounds(const model *loaded, model_aabb *bounds) {
    return find_bounds(loaded, true, bounds);
}
