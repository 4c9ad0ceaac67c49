/* A patch of a mesh around the cursor, grown a face at a time. Its faces all turn one side to the
 * eye, so it has no gap nearer the cursor than its border, and hides all that lies behind that
 * disc. On a fine mesh no single face's shadow holds a whole box; the patch's holds the rest of the
 * scene. */
#ifndef FPK_SELECT_OCCLUDER_PATCH_H
#define FPK_SELECT_OCCLUDER_PATCH_H

#include "select/cursor_space.h"

enum { FPKI_MAX_PATCH_FACES = 24 };

typedef struct fpki_border_edge {
    vec3d from, to;  /* in the body's space, as its face winds */
    double distance; /* in pixels from the cursor */
} fpki_border_edge;

/* Bounds on the faces of a patch, in the world. */
typedef struct fpki_occluder_patch_bounds {
    double least_slant;   /* the cosine between a ray and a face's normal */
    double top, farthest; /* of the corners: height above the near plane, and t */
    double least_w;       /* of the corners */
    double ray_error;     /* how far a ray may be off there */
} fpki_occluder_patch_bounds;

typedef struct fpki_occluder_patch {
    uint32_t face_count, edge_count;
    bool faces_eye;
    fpki_occluder_patch_bounds bounds;
    /* The caller sets these three. The aim and the cuts are the world's. */
    const fpki_instance *instance;
    const fpki_cursor_space *cursor_space;
    const fpki_clip_planes *clip;
    fpki_border_edge
        border[FPKI_MAX_PATCH_FACES + 3]; /* a face takes one off, and adds two at most */
} fpki_occluder_patch;

/* These set *face to the one added: that of the pick at the cursor, or the next across the nearest
 * edge. False if there is none that rays are sure to hit, or no room. */
bool fpki_occluder_patch_start(fpki_occluder_patch *patch, const fpk_hit *pick,
                               fpki_primitive *face);
bool fpki_occluder_patch_grow(fpki_occluder_patch *patch, fpki_primitive *face);

/* Every ray within that many pixels of the cursor hits the patch. */
double fpki_occluder_patch_radius(const fpki_occluder_patch *patch);

/* Within that radius, it keeps only hidden points: see fpki_occluder_cache_pin_plane. */
plane3d fpki_occluder_patch_back_plane(const fpki_occluder_patch *patch);

#endif
