#include "camera.h"
#include "commands.h"
#include "flags.h"
#include "report.h"
#include "shade.h"
#include "support/clock.h"
#include "terminal.h"

#include <math.h>
#include <stdlib.h>

/* Enough rays to keep every worker busy, and few enough to stay in the cache. */
#define BATCH_SIZE 32768

typedef struct batch {
    fpk_vec2 cursors[BATCH_SIZE];
    fpk_ray rays[BATCH_SIZE];
    fpk_hit hits[BATCH_SIZE];
    uint32_t costs[BATCH_SIZE];
    size_t count;
} batch;

typedef struct rendering {
    const world *opened;
    fpk_camera camera;
    local_query local;
    shader colors;
    image picture;
    uint64_t hit_count, cap_count;
    double pick_seconds; /* inside the library's picks, and nowhere else */
} rendering;

static fpk_status pick_with_costs(const rendering *job, batch *work) {
    fpk_status status = FPK_OK;
    for (size_t i = 0; status == FPK_OK && i < work->count; i++) {
        fpk_cost cost = {0};
        status = fpk_scene_pick_cost(job->opened->scene, &work->rays[i], &job->local.query,
                                     &work->hits[i], &cost);
        work->costs[i] = cost.nodes + cost.leaves + cost.objects;
    }
    return status;
}

/* Renders work->count pixels from `first` on, in reading order. */
static fpk_status render_batch(rendering *job, size_t first, batch *work) {
    const uint32_t width = job->picture.width;
    for (size_t i = 0; i < work->count; i++) {
        const uint32_t place = (uint32_t)(first + i);
        work->cursors[i] = pixel_center(place % width, place / width);
    }
    fpk_status status = camera_unclipped_rays(&job->camera, work->cursors, work->count, work->rays);
    if (status != FPK_OK) {
        return status;
    }
    const double start = clock_seconds();
    status = job->colors.mode == MODE_COST
                 ? pick_with_costs(job, work)
                 : fpk_scene_pick_batch(job->opened->scene, work->rays, work->count,
                                        &job->local.query, work->hits);
    job->pick_seconds += clock_seconds() - start;
    for (size_t i = 0; i < work->count; i++) {
        job->hit_count += work->hits[i].found;
        job->cap_count += work->hits[i].on_cap;
        shade_pixel(&job->colors, work->cursors[i], &work->rays[i], &work->hits[i], work->costs[i],
                    &job->picture.pixels[4 * (first + i)]);
    }
    return status;
}

static bool render_picture(rendering *job) {
    const size_t total = (size_t)job->picture.width * job->picture.height;
    batch *work = calloc(1, sizeof *work);
    fpk_status status = work ? FPK_OK : FPK_ERROR_OUT_OF_MEMORY;
    for (size_t first = 0; status == FPK_OK && first < total; first += BATCH_SIZE) {
        progress_show("Picking", (double)first / (double)total);
        work->count = total - first < BATCH_SIZE ? total - first : BATCH_SIZE;
        status = render_batch(job, first, work);
    }
    free(work);
    if (status != FPK_OK) {
        return complain("cannot render: %s", fpk_status_string(status));
    }
    shade_finish(&job->colors, &job->picture);
    return true;
}

static bool write_picture(const char *path, const image *picture) {
    progress_show("Writing the picture", -1);
    const char *problem = image_write_png(path, picture);
    return !problem || complain("cannot write %s: %s", path, problem);
}

static void report_rendering(const options *chosen, const rendering *job) {
    const uint64_t rays = (uint64_t)chosen->width * chosen->height;
    const bool costs = chosen->mode == MODE_COST;
    report out = report_begin(chosen->given[FLAG_JSON]);
    report_text(&out, "output", chosen->output_path);
    report_text(&out, "mode", mode_names[chosen->mode]);
    report_count(&out, "rays", rays);
    report_count(&out, "hits", job->hit_count);
    if (chosen->given[FLAG_CLIP]) {
        report_count(&out, "cap_hits", job->cap_count);
    }
    if (costs) {
        report_count(&out, "highest_cost", (uint64_t)job->colors.highest);
    } else if (chosen->mode == MODE_DEPTH && job->hit_count) {
        report_float(&out, "nearest", job->colors.lowest);
        report_float(&out, "farthest", job->colors.highest);
    }
    report_text(&out, "isa", fpk_isa_name());
    report_count(&out, "threads", costs ? 1 : job->opened->query.jobs.worker_count);
    report_measure(&out, "pick_ms", 1000 * job->pick_seconds);
    report_count(&out, "rays_per_second", (uint64_t)((double)rays / fmax(job->pick_seconds, 1e-9)));
    report_end(&out);
}

bool run_render(const options *chosen, const world *opened) {
    rendering job = {.opened = opened, .colors = shader_make(chosen->mode)};
    if (!camera_from_options(chosen, opened, &job.camera, &job.local)) {
        return false;
    }
    const char *problem = image_create(chosen->width, chosen->height, &job.picture);
    if (problem) {
        return complain("cannot make the picture: %s", problem);
    }
    const bool done = render_picture(&job) && write_picture(chosen->output_path, &job.picture);
    if (done) {
        report_rendering(chosen, &job);
    }
    image_free(&job.picture);
    return done;
}
