#include "spatial/instance_traverse.h"

typedef struct entry {
    fpki_link link;
    float key;
} entry;

/* What a walk opens: the objects of a scene, or else the pieces of a shape. */
typedef struct descent {
    fpki_guide *guide;
    const fpk_mesh *mesh;
    const fpki_object *objects;
    const fpki_eye *eye; /* NULL unless back faces are culled */
    uint32_t ignore_layers;
} descent;

/* Pushes the lanes that the guide wants, with the smallest key on top. Returns their number. */
FPKI_INLINE uint32_t push_ranked(fpki_guide *guide, const fpki_node *node, uint32_t lanes,
                                 entry *top) {
    float keys[FPKI_WIDTH];
    uint32_t count = 0;
    for (lanes = guide->rank_boxes(guide, node, lanes, keys); lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        uint32_t place = count++;
        for (; place > 0 && top[place - 1].key < keys[lane]; place--) {
            top[place] = top[place - 1];
        }
        top[place] = (entry){node->links[lane], keys[lane]};
    }
    return count;
}

static void offer_piece(const descent *walk, const fpki_piece *piece) {
    if (piece->count >= 3) {
        const vec3d normal = fpki_piece_normal(piece);
        const double share =
            walk->eye == NULL ? vec3d_sum_norm(normal)
                              : vec3d_dot(normal, fpki_eye_seen_from(walk->eye, piece->corners[0]));
        if (!(share > 0)) {
            return;
        }
    }
    walk->guide->visit_piece(walk->guide, piece);
}

/* A node around a leaf's primitives, so that a guide ranks them as it does any boxes. */
static void box_primitives(fpki_leaf leaf, uint32_t corners, fpki_node *node) {
    const f32x8 margin = f32x8_splat(FPKI_SLAB_MARGIN);
    for (size_t axis = 0; axis < 3; axis++) {
        f32x8 low = f32x8_load(leaf.rows + axis * leaf.count);
        f32x8 high = low;
        for (size_t corner = 1; corner < corners; corner++) {
            const f32x8 row = f32x8_load(leaf.rows + (3 * corner + axis) * leaf.count);
            low = f32x8_min(low, row);
            high = f32x8_max(high, row);
        }
        f32x8_store(node->planes[axis][0], f32x8_sub(low, f32x8_mul(f32x8_abs(low), margin)));
        f32x8_store(node->planes[axis][1], f32x8_madd(f32x8_abs(high), margin, high));
    }
    for (uint32_t lane = 0; lane < FPKI_WIDTH; lane++) {
        node->links[lane] = lane;
    }
}

/* The primitives that have a corner on the kept side of each cut, or within rounding of it. A
 * slanted cut passes through many primitives' boxes, and misses the primitives. */
static uint32_t uncut_lanes(const fpki_cuts *cuts, const fpk_mesh *mesh, fpki_leaf leaf) {
    const float margin = 4 * FPKI_SLAB_MARGIN * mesh->extent.reach;
    uint32_t lanes = (1U << leaf.count) - 1;
    for (const fpki_sieve *sieve = cuts->sieves; sieve < cuts->sieves + cuts->count; sieve++) {
        f32x8 highest = f32x8_splat(-INFINITY);
        for (size_t corner = 0; corner < mesh->corners; corner++) {
            const float *x = leaf.rows + 3 * corner * leaf.count;
            highest =
                f32x8_max(highest, fpki_sieve_heights(sieve, x, x + leaf.count, x + 2 * leaf.count,
                                                      sieve->high_offset + margin));
        }
        lanes &= ~fpki_negative_lanes(highest);
    }
    return lanes;
}

static void open_leaf(const descent *walk, fpki_link link) {
    const uint32_t corners = walk->mesh->corners;
    const fpki_leaf leaf = fpki_leaf_at(walk->mesh->geometry.leaves, corners, link);
    const fpki_cuts *cuts = walk->guide->cuts;
    const uint32_t lanes =
        cuts != NULL ? uncut_lanes(cuts, walk->mesh, leaf) : (1U << leaf.count) - 1;
    if (lanes == 0) {
        return;
    }
    fpki_node node;
    box_primitives(leaf, corners, &node);
    entry ranked[FPKI_WIDTH];
    uint32_t count = push_ranked(walk->guide, &node, lanes, ranked);
    while (count > 0 && ranked[count - 1].key < walk->guide->limit) {
        const uint32_t lane = ranked[--count].link;
        fpki_piece piece;
        piece.count = corners;
        piece.primitive = fpki_leaf_primitive(leaf, corners, lane);
        for (uint32_t i = 0; i < corners; i++) {
            piece.corners[i] = vec3d_from(fpki_leaf_corner(leaf, lane, i));
        }
        offer_piece(walk, &piece);
    }
}

/* Asks for what a link leads to. Most of what is pushed gets opened, so the loads overlap. */
FPKI_INLINE void fetch_ahead(const descent *walk, const fpki_tree *tree, fpki_link link) {
    if (fpki_is_node(link)) {
        fpki_prefetch_node(fpki_node_at(tree->nodes, link));
    } else if (walk->mesh == NULL) {
        fpki_prefetch(&walk->objects[fpki_id_slot(link)]);
    } else {
        fpki_prefetch_node(
            (const void *)fpki_leaf_at(walk->mesh->geometry.leaves, walk->mesh->corners, link)
                .rows);
    }
}

static void descend(const descent *walk, const fpki_tree *tree) {
    fpki_guide *guide = walk->guide;
    entry stack[FPKI_STACK_SIZE];
    stack[0] = (entry){tree->root, -FLT_MAX};
    for (uint32_t size = tree->root != FPKI_NO_LINK; size > 0;) {
        const entry next = stack[--size];
        if (!(next.key < guide->limit)) {
            continue;
        }
        if (fpki_is_node(next.link)) {
            const fpki_node *node = fpki_node_at(tree->nodes, next.link);
            const uint32_t lanes = walk->mesh == NULL ? fpki_scene_lanes(node, walk->ignore_layers)
                                                      : f32x8_le(f32x8_load(node->planes[0][0]),
                                                                 f32x8_load(node->planes[0][1]));
            for (uint32_t pushed = push_ranked(guide, node, lanes, stack + size); pushed > 0;
                 pushed--) {
                fetch_ahead(walk, tree, stack[size++].link);
            }
        } else if (walk->mesh == NULL) {
            guide->visit_object(guide, fpki_id_slot(next.link));
        } else {
            open_leaf(walk, next.link);
        }
    }
}

void fpki_descend_scene(fpki_guide *guide, const fpki_stage *stage, fpki_tree_kind kind) {
    const descent walk = {.guide = guide,
                          .objects = stage->scene->objects,
                          .ignore_layers = stage->query->ignore_layers};
    descend(&walk, &stage->scene->trees[kind].tree);
}

void fpki_descend_mesh(fpki_guide *guide, const fpk_mesh *mesh) {
    const descent walk = {.guide = guide, .mesh = mesh};
    descend(&walk, &mesh->geometry.tree);
}

fpki_piece fpki_box_face(const fpk_box *box, uint32_t face) {
    /* Counter-clockwise from outside. Bit n of a corner says that it is at the max of axis n. */
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    fpki_piece piece = {.count = 4, .primitive = face};
    for (size_t i = 0; i < 4; i++) {
        const uint32_t corner = faces[face][i];
        piece.corners[i] = (vec3d){(corner & 1) != 0 ? box->max.x : box->min.x,
                                   (corner & 2) != 0 ? box->max.y : box->min.y,
                                   (corner & 4) != 0 ? box->max.z : box->min.z};
    }
    return piece;
}

void fpki_descend_body(fpki_guide *guide, const fpki_body *body) {
    if (fpki_object_is_round(body->object)) {
        fpki_descend_patches(guide, body);
        return;
    }
    fpki_eye eye;
    descent walk = {.guide = guide, .mesh = body->object->mesh};
    if (body->culled) {
        eye = fpki_body_eye(body);
        walk.eye = &eye;
    }
    if (walk.mesh != NULL) {
        descend(&walk, &walk.mesh->geometry.tree);
        return;
    }
    for (uint32_t face = 0; face < 6 && guide->limit > -INFINITY; face++) {
        const fpki_piece piece = fpki_box_face(&body->detail->box, face);
        offer_piece(&walk, &piece);
    }
}
