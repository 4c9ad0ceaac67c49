/* An occluder made of the connected faces of a mesh around the cursor, grown one face at a time.
 * Its faces all turn the same side to the eye, so it covers the disc around the cursor that reaches
 * its nearest border edge, and occludes all that lies behind. On a fine mesh no single face
 * occludes a whole AABB, but the patch occludes the rest of the scene. */
#ifndef FPK_SELECT_OCCLUDER_PATCH_H
#define FPK_SELECT_OCCLUDER_PATCH_H

#include "select/cursor_space.h"
#include "spatial/clip_planes.h"

enum { FPKI_MAX_PATCH_FACES = 24 };

typedef struct fpki_border_edge {
    vec3d from, to;  /* in local space, in its face's winding order */
    double distance; /* in pixels from the cursor */
} fpki_border_edge;

/* Bounds over all faces of a patch, in world space. */
typedef struct fpki_occluder_patch_bounds {
    double min_cosine;       /* of the angle between a camera ray and a face's normal */
    double max_depth, max_t; /* of the corners: fpki_cursor_space's depth, and t */
    double min_w;            /* of the corners, in clip space */
    double ray_error;        /* a camera ray's error at the patch, in world units */
} fpki_occluder_patch_bounds;

typedef struct fpki_occluder_patch {
    uint32_t face_count, edge_count;
    bool faces_eye;
    fpki_occluder_patch_bounds bounds;
    /* The caller sets these four. `space` and `clip` are in world space. */
    const fpki_camera_frame *frame;
    const fpki_instance *instance;
    const fpki_cursor_space *space;
    const fpki_clip_planes *clip;
    /* Each face removes one edge, and adds two at most. */
    fpki_border_edge border[FPKI_MAX_PATCH_FACES + 3];
} fpki_occluder_patch;

/* Both set *face to the face that they add: start adds that of the pick at the cursor, and grow the
 * one across the border's nearest edge. They return false if there is no such face that rays are
 * certain to hit, or no room. */
bool fpki_occluder_patch_start(fpki_occluder_patch *patch, const fpk_hit *pick,
                               fpki_primitive *face);
bool fpki_occluder_patch_grow(fpki_occluder_patch *patch, fpki_primitive *face);

/* Returns a radius, in pixels around the cursor, within which every camera ray hits the patch. */
double fpki_occluder_patch_radius(const fpki_occluder_patch *patch);

/* Returns a plane that keeps only hidden points within that radius: see
 * fpki_occluder_cache_pin_plane. */
plane3d fpki_occluder_patch_back_plane(const fpki_occluder_patch *patch);

#endif
