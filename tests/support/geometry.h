/* Meshes as plain arrays. Each generator fits about the cube from -1 to 1, and closed surfaces
 * face outwards. */
#ifndef SUPPORT_GEOMETRY_H
#define SUPPORT_GEOMETRY_H

#include "rng.h"

#include <fastpick/mesh.h>

typedef struct geometry {
    fpk_vec3 *vertices;
    size_t vertex_count;
    uint32_t *indices;
    size_t index_count;
    fpk_topology topology;
    bool clockwise;         /* geometry_build passes it on */
    fpk_mesh *mesh;         /* the library's copy, once built */
    double bounding_radius; /* no finite vertex of that copy is farther from the origin */
} geometry;

/* Zeroed vertices, and indices that count up. */
geometry geometry_blank(size_t vertex_count, size_t index_count);
geometry geometry_from(const fpk_vec3 *vertices, size_t count, fpk_topology topology);

/* (0,0,0), (1,0,0), (0,1,0). */
geometry geometry_triangle(void);

/* cells x cells squares in the plane z = 0, facing +z, each split along its rising diagonal. */
geometry geometry_grid(uint32_t cells);

/* Closed, with 12 * cells^2 triangles. Faces repeat the vertices that they share. */
geometry geometry_cube(uint32_t cells);

/* The cube blown up to a radius from 1 - roughness to 1. Every ray from the origin leaves once. */
geometry geometry_blob(rng *random, uint32_t cells, float roughness);

/* Unconnected primitives whose corners lie within `size` of a random point. */
geometry geometry_soup(rng *random, fpk_topology topology, size_t count, float size);

/* Long thin triangles, as in CAD models. */
geometry geometry_needles(rng *random, size_t count);

/* Triangles between whole coordinates up to `extent`: many are coplanar, equal or have no area. */
geometry geometry_lattice(rng *random, size_t count, uint32_t extent);

/* Scales, then offsets, the vertices. */
void geometry_move(geometry *shape, float scale, fpk_vec3 offset);

/* Swaps two corners of each triangle and toggles `clockwise`, so the fronts stay where they are. */
geometry geometry_rewound(geometry shape);

/* Puts the primitives in a random order. */
void geometry_shuffle(geometry *shape, rng *random);

size_t geometry_primitive_count(const geometry *shape);
fpk_vec3 geometry_corner(const geometry *shape, size_t primitive, size_t corner);

/* Builds shape->mesh. `options` may be NULL; its arrays and topology are filled in here. */
fpk_status geometry_build(geometry *shape, const fpk_mesh_desc *options);

/* Hands the current vertices to a deformable shape->mesh. */
fpk_status geometry_update(geometry *shape);

/* The same for only these vertices, which are within the shape. */
fpk_status geometry_update_some(geometry *shape, const uint32_t *numbers, size_t count);

void geometry_free(geometry *shape);

#endif
