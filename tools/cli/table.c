#include "table.h"

#include "answers.h"
#include "support/file.h"
#include "terminal.h"

#include <stdlib.h>

#define BATCH_SIZE 4096

typedef struct table {
    const options *chosen;
    const world *opened;
    report out;
    local_query local;
    uint64_t question;  /* the number of the ray or point that is being answered */
    fpk_hit *crossings; /* of one ray */
    size_t crossing_capacity;
    row rows[BATCH_SIZE];
    fpk_ray rays[BATCH_SIZE];
    fpk_vec3 points[BATCH_SIZE];
    fpk_hit hits[BATCH_SIZE];
} table;

static void write_row(table *work, const fpk_hit *hit, size_t crossing, float length) {
    report *out = &work->out;
    if (work->chosen->command == COMMAND_CLOSEST) {
        report_count(out, "point", work->question);
        report_closest(out, work->opened, work->local.query.origin, hit);
    } else {
        report_count(out, "ray", work->question);
        if (work->chosen->given[FLAG_ALL]) {
            out->absent = !hit->found;
            report_count(out, "crossing", crossing);
            out->absent = false;
        }
        report_hit(out, work->opened, work->local.query.origin, hit, length);
    }
    report_end(out);
}

static table *table_begin(const options *chosen, const world *opened) {
    table *work = calloc(1, sizeof *work);
    if (work) {
        work->chosen = chosen;
        work->opened = opened;
        work->out = report_begin_table(chosen->given[FLAG_JSON]);
        if (work->out.form == FORM_CSV_HEADER) {
            write_row(work, &(fpk_hit){0}, 0, 0);
        }
    }
    return work;
}

static bool table_end(table *work, fpk_status status) {
    if (work) {
        free(work->crossings);
    }
    free(work);
    return status == FPK_OK || complain("cannot answer: %s", fpk_status_string(status));
}

static fpk_status write_crossings(table *work, const fpk_ray *ray, float length) {
    size_t count = 0;
    const fpk_status status =
        fpk_scene_pick_crossings(work->opened->scene, ray, &work->local.query, work->crossings,
                                 work->crossing_capacity, &count);
    if (status != FPK_OK) {
        return status;
    }
    if (count > work->crossing_capacity) {
        free(work->crossings);
        work->crossing_capacity = 2 * count;
        work->crossings = calloc(work->crossing_capacity, sizeof *work->crossings);
        return work->crossings ? write_crossings(work, ray, length) : FPK_ERROR_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        write_row(work, &work->crossings[i], i, length);
    }
    if (count == 0) {
        write_row(work, &(fpk_hit){0}, 0, length);
    }
    return FPK_OK;
}

static fpk_vec3d point_of(const row *each) {
    return (fpk_vec3d){each->numbers[0], each->numbers[1], each->numbers[2]};
}

static fpk_vec3 direction_of(const row *each) {
    return (fpk_vec3){(float)each->numbers[3], (float)each->numbers[4], (float)each->numbers[5]};
}

/* Makes the query, the points and the rays for the first rows that share a query origin. Returns
 * how many those are: all, in a model without origins. */
static size_t prepare_batch(table *work, const row *rows, size_t count) {
    const fpk_vec3d origin = world_origin_near(work->opened, point_of(&rows[0]));
    world_query_at(work->opened, origin, &work->local);
    for (size_t i = 0; i < count; i++) {
        const fpk_vec3d own = world_origin_near(work->opened, point_of(&rows[i]));
        if (own.x != origin.x || own.y != origin.y || own.z != origin.z) {
            return i;
        }
        work->points[i] = relative_to(origin, point_of(&rows[i]));
        work->rays[i] = fpk_ray_make(work->points[i], direction_of(&rows[i]));
    }
    return count;
}

static fpk_status answer_batch(table *work, size_t count) {
    const fpk_scene *scene = work->opened->scene;
    const bool all = work->chosen->given[FLAG_ALL];
    fpk_status status = FPK_OK;
    if (work->chosen->command == COMMAND_CLOSEST) {
        status = fpk_scene_closest_points(scene, work->points, count, work->chosen->max_distance,
                                          &work->local.query, work->hits);
    } else if (!all) {
        status = fpk_scene_pick_batch(scene, work->rays, count, &work->local.query, work->hits);
    }
    for (size_t i = 0; status == FPK_OK && i < count; i++, work->question++) {
        const float length = vec3_length(to_cglm(work->rays[i].direction));
        if (all) {
            status = write_crossings(work, &work->rays[i], length);
        } else {
            write_row(work, &work->hits[i], 0, length);
        }
    }
    return status;
}

static fpk_status answer_rows(table *work, size_t count) {
    fpk_status status = FPK_OK;
    for (size_t first = 0; status == FPK_OK && first < count;) {
        const size_t batch_size = prepare_batch(work, &work->rows[first], count - first);
        status = answer_batch(work, batch_size);
        first += batch_size;
    }
    return status;
}

bool table_of_file(const options *chosen, const world *opened, row_reader *reader) {
    table *work = table_begin(chosen, opened);
    fpk_status status = work ? FPK_OK : FPK_ERROR_OUT_OF_MEMORY;
    /* The writer of the rows may be waiting for the answers, so flush before each read. */
    while (status == FPK_OK && flush_result()) {
        const size_t count = rows_read(reader, work->rows, BATCH_SIZE);
        if (count == 0) {
            progress_erase();
            return table_end(work, status) && rows_check(reader);
        }
        status = answer_rows(work, count);
        if (rows_progress(reader) >= 0 && !file_is_terminal(stdout)) {
            progress_show("Answering", rows_progress(reader));
        }
    }
    table_end(work, status);
    return false;
}

bool table_of_crossings(const options *chosen, const world *opened, fpk_vec3d origin,
                        const fpk_ray *ray, float length) {
    table *work = table_begin(chosen, opened);
    if (!work) {
        return table_end(work, FPK_ERROR_OUT_OF_MEMORY);
    }
    world_query_at(opened, origin, &work->local);
    return table_end(work, write_crossings(work, ray, length));
}
