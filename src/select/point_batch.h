/* A batch of one instance's points that are tested for occlusion together, and the grid on the
 * screen that finds those behind an occluder. */
#ifndef FPK_SELECT_POINT_BATCH_H
#define FPK_SELECT_POINT_BATCH_H

#include "math/simd_f32.h"
#include "math/vec3d.h"

enum {
    FPKI_POINT_BATCH_SIZE = 8192,
    FPKI_PADDED_BATCH_SIZE = FPKI_POINT_BATCH_SIZE + 2 * FPKI_LANES, /* for SIMD loads */
    FPKI_MAX_POINT_CELLS = FPKI_POINT_BATCH_SIZE / 2
};

typedef enum fpki_point_verdict {
    FPKI_POINT_VISIBLE,
    FPKI_POINT_UNDECIDED, /* only its own ray can tell */
    FPKI_POINT_HIDDEN
} fpki_point_verdict;

/* Points on the screen: x and y in pixels from the batch's first, and a linear depth, which is one
 * that is a linear function of x and y across a plane. */
typedef struct fpki_screen_points {
    float x[FPKI_PADDED_BATCH_SIZE], y[FPKI_PADDED_BATCH_SIZE], depths[FPKI_PADDED_BATCH_SIZE];
} fpki_screen_points;

/* The points are sorted by row and then by column, so a window holds one run of them in each row.
 * One that has its verdict is closed: its depth is minus infinity, which is behind nothing. */
typedef struct fpki_point_grid {
    fpki_screen_points points;
    uint8_t verdicts[FPKI_POINT_BATCH_SIZE]; /* in the same order */
    uint16_t starts[FPKI_MAX_POINT_CELLS + 2];
    float min[2], max[2];           /* the points' bounds, by axis */
    float scales[2], last_cells[2]; /* a scale is in cells for each pixel */
    uint32_t column_count, open_count;
} fpki_point_grid;

typedef struct fpki_point_batch {
    double local[3][FPKI_PADDED_BATCH_SIZE]; /* by axis, in the instance's local space */
    fpki_screen_points projected;
    int32_t cells[FPKI_PADDED_BATCH_SIZE];
    uint16_t grid_places[FPKI_POINT_BATCH_SIZE]; /* where each point is in the grid */
    fpki_point_grid grid;
    uint8_t verdicts[FPKI_POINT_BATCH_SIZE]; /* each an fpki_point_verdict */
    uint32_t count;
} fpki_point_batch;

FPKI_INLINE void fpki_batch_set(fpki_point_batch *batch, uint32_t i, vec3d point) {
    batch->local[0][i] = point.x;
    batch->local[1][i] = point.y;
    batch->local[2][i] = point.z;
}

FPKI_INLINE vec3d fpki_batch_point(const fpki_point_batch *batch, uint32_t i) {
    return (vec3d){batch->local[0][i], batch->local[1][i], batch->local[2][i]};
}

#endif
