#include "model/assimp/off.h"

#include "model/assimp/shift.h"
#include "model/assimp/words.h"
#include "model/encoding.h"
#include "model/error.h"

#define MAX_ASSIMP_CORNERS 9

typedef struct off_reader {
    const repair_job *job;
    span text; /* the lines that are left */
    uint32_t vertex_count, face_count, dimension;
    bool has_weights, has_normals;
    byte_buffer body;
    size_t faces_written, most_corners;
} off_reader;

/* The next line that holds more than a comment. It is empty at the file's end. */
static span take_record(span *text) {
    span line = {text->start, text->start};
    while (span_size(line) == 0 && span_size(*text)) {
        line = span_trimmed(span_before_comment(take_line(text)));
    }
    return line;
}

static bool fail_as_cut_short(const off_reader *reader) {
    return model_fail(reader->job->error,
                      "it is cut short: it holds less than its OFF header promises");
}

static bool take_header_count(off_reader *reader, span *line, uint32_t *count) {
    if (span_size(span_trimmed(*line)) == 0) {
        *line = take_record(&reader->text);
    }
    const span word = take_word(line);
    if (word_is(word, "binary")) {
        return model_fail(reader->job->error, "it is a binary OFF, and only text OFF is read");
    }
    double value = 0;
    if (read_number(word, &value) && value > UINT32_MAX) {
        return fail_as_cut_short(reader);
    }
    return read_count(word, count) ||
           model_fail(reader->job->error, "it has no OFF header: \"%.*s\" is not a count",
                      SPAN_SHOWN(word));
}

/* The header is an optional keyword, [ST][C][N][4][n]OFF, a dimension if the keyword has the n, and
 * the counts of vertices, of faces and perhaps of edges. */
static bool read_header(off_reader *reader) {
    span line = take_record(&reader->text);
    const size_t prefix = strspn(line.start, "STCN4n");
    bool has_dimension = false;
    if (word_starts_with((span){line.start + prefix, line.end}, "off")) {
        reader->has_normals = memchr(line.start, 'N', prefix) != NULL;
        reader->has_weights = memchr(line.start, '4', prefix) != NULL;
        has_dimension = memchr(line.start, 'n', prefix) != NULL;
        line.start += prefix + 3;
    }
    if ((has_dimension && !take_header_count(reader, &line, &reader->dimension)) ||
        !take_header_count(reader, &line, &reader->vertex_count) ||
        !take_header_count(reader, &line, &reader->face_count)) {
        return false;
    }
    span after = reader->text;
    span next = take_record(&after);
    if (span_size(take_word(&line)) == 0 && span_size(take_word(&next)) && span_size(next) == 0) {
        reader->text = after; /* the count of edges has a line of its own */
    }
    return reader->dimension == 2 || reader->dimension == 3 ||
           model_fail(reader->job->error, "its vertices have %zu dimensions",
                      (size_t)reader->dimension);
}

static bool fail_on_line(const off_reader *reader, span line, const char *problem) {
    return model_fail(reader->job->error, "line %zu: %s",
                      line_number_at(reader->job->contents, line.start), problem);
}

/* The line that it writes starts with a space, as no other does. */
static bool append_vertex(off_reader *reader, span line) {
    static const char zero[] = "0";
    span words[4] = {[2] = {zero, zero + 1}};
    if (take_words(&line, words, reader->dimension) < reader->dimension ||
        (reader->has_weights && !take_words(&line, &words[3], 1))) {
        return span_size(reader->text) ? fail_on_line(reader, line, "a vertex has too few numbers")
                                       : fail_as_cut_short(reader);
    }
    if (!buffer_append_position(&reader->body, words, reader->has_weights ? 4 : 3,
                                reader->job->contents, reader->job->error)) {
        return false;
    }
    buffer_append_numbers_or_zeros(&reader->body, line, reader->has_normals ? 3 : 0);
    buffer_append_text(&reader->body, "\n");
    return true;
}

static bool append_face(off_reader *reader, span line) {
    uint32_t corners = 0;
    if (!read_count(take_word(&line), &corners)) {
        return fail_on_line(reader, line, "a face does not start with its number of corners");
    }
    if (corners == 0) {
        return true;
    }
    buffer_append_integer(&reader->body, corners);
    for (size_t i = 0; i < corners; i++) {
        const span word = take_word(&line);
        uint32_t index = 0;
        if (span_size(word) == 0) {
            return span_size(reader->text) ? fail_on_line(reader, line, "a face lacks a corner")
                                           : fail_as_cut_short(reader);
        }
        if (!read_count(word, &index) || index >= reader->vertex_count) {
            return fail_on_line(reader, line, "a face names a vertex that does not exist");
        }
        buffer_append_text(&reader->body, " ");
        buffer_append_integer(&reader->body, index);
    }
    buffer_append_text(&reader->body, "\n");
    reader->faces_written++;
    reader->most_corners = corners > reader->most_corners ? corners : reader->most_corners;
    return true;
}

static bool append_records(off_reader *reader) {
    for (uint64_t i = 0; i < (uint64_t)reader->vertex_count + reader->face_count; i++) {
        const span line = take_record(&reader->text);
        if (span_size(line) == 0) {
            return fail_as_cut_short(reader);
        }
        if (!(i < reader->vertex_count ? append_vertex(reader, line) : append_face(reader, line))) {
            return false;
        }
    }
    span extra = take_record(&reader->text);
    uint32_t corners = 0;
    span words[3]; /* a line of two is an edge, which some programs list */
    if (take_words(&extra, words, 3) == 3 && read_count(words[0], &corners)) {
        model_warn_of_loss(reader->job->warning, "it holds more than its OFF header promises");
    }
    return reader->vertex_count || model_fail(reader->job->error, "it holds no geometry");
}

static void append_header(const off_reader *reader, byte_buffer *file) {
    const bool suits_assimp = reader->faces_written && reader->most_corners <= MAX_ASSIMP_CORNERS;
    if (suits_assimp || !reader->job->extension) {
        buffer_print(file, "%sOFF\n%zu %zu 0\n", reader->has_normals ? "N" : "",
                     (size_t)reader->vertex_count, reader->faces_written);
        return;
    }
    *reader->job->extension = ".ply";
    buffer_print(file, "ply\nformat ascii 1.0\nelement vertex %zu\n", (size_t)reader->vertex_count);
    static const char *const names[] = {"x", "y", "z", "nx", "ny", "nz"};
    for (size_t i = 0; i < (reader->has_normals ? 6U : 3U); i++) {
        buffer_print(file, "property float %s\n", names[i]);
    }
    buffer_print(file, "element face %zu\nproperty list uint uint vertex_indices\nend_header\n",
                 reader->faces_written);
}

bool off_repair(const repair_job *job) {
    if (!make_utf8(job->contents, job->error)) {
        return false;
    }
    off_reader reader = {.job = job, .text = span_of(job->contents), .dimension = 3};
    if (!read_header(&reader) || !append_records(&reader)) {
        return buffer_discard(&reader.body);
    }
    byte_buffer file = {.failed = reader.body.failed};
    append_header(&reader, &file);
    buffer_append(&file, reader.body.bytes, reader.body.size);
    buffer_discard(&reader.body);
    return buffer_replace(&file, job->contents, job->error) && shift_vertex_lines(job, " ");
}
