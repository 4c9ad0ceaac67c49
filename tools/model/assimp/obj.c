#include "model/assimp/obj.h"

#include "model/assimp/shift.h"
#include "model/assimp/words.h"
#include "model/encoding.h"
#include "model/error.h"

#include <ctype.h>

#define MAX_VERTEX_WORDS 5 /* enough to tell x y z w from x y z r g b */

typedef struct obj_writer {
    const repair_job *job;
    byte_buffer text;
    int64_t vertex_count;
    bool has_uvs, has_normals, has_elements;
    int64_t highest_index; /* a face may name a vertex that comes later */
    span highest_corner;
} obj_writer;

/* Steps past one of the indices in "1/2/3". 0 if it is absent or malformed. */
static int64_t take_index(span *corner) {
    const char *at = corner->start;
    const bool negative = at < corner->end && *at == '-';
    at += negative || (at < corner->end && *at == '+');
    int64_t index = 0;
    for (; at < corner->end && *at >= '0' && *at <= '9'; at++) {
        index = index <= INT32_MAX ? 10 * index + (*at - '0') : index;
    }
    for (; at < corner->end && *at != '/'; at++) {
        index = 0;
    }
    corner->start = at + (at < corner->end);
    return negative ? -index : index;
}

/* Assimp steps over an index by the digits of its value, so it must have no '+' or leading zero. */
static void append_index(byte_buffer *text, char separator, int64_t index) {
    buffer_append(text, &separator, 1);
    if (index != 0) {
        buffer_append_integer(text, index);
    }
}

static bool fail_on_corner(const obj_writer *writer, span corner) {
    return model_fail(writer->job->error, "line %zu: \"%.*s\" names a vertex that does not exist",
                      line_number_at(writer->job->contents, corner.start), SPAN_SHOWN(corner));
}

static int64_t index_or_zero(int64_t index) {
    return index > INT32_MAX || index < -INT32_MAX ? 0 : index;
}

static bool append_corner(obj_writer *writer, span corner, bool with_surface) {
    span rest = corner;
    const int64_t vertex = take_index(&rest);
    if (vertex == 0 || vertex < -writer->vertex_count) {
        return fail_on_corner(writer, corner);
    }
    if (vertex > writer->highest_index) {
        writer->highest_index = vertex;
        writer->highest_corner = corner;
    }
    append_index(&writer->text, ' ', vertex);
    if (with_surface && span_size(rest)) {
        /* With normals and no UVs so far, Assimp takes the second index for the normal's. */
        const int64_t uv = index_or_zero(take_index(&rest));
        const int64_t normal = index_or_zero(take_index(&rest));
        append_index(&writer->text, '/', writer->has_normals && !writer->has_uvs ? 0 : uv);
        append_index(&writer->text, '/', normal);
    }
    return true;
}

/* A face, a line or a point. Assimp writes past its array for a line of one corner. */
static bool append_element(obj_writer *writer, char kind, span line) {
    const size_t start = writer->text.size;
    buffer_append(&writer->text, &kind, 1);
    size_t count = 0;
    for (span word = take_word(&line); span_size(word); word = take_word(&line), count++) {
        word.end -= word.end[-1] == ',';
        if (!append_corner(writer, word, kind == 'f' && writer->job->content == MODEL_SURFACES)) {
            return false;
        }
    }
    if (count < 2 && !writer->text.failed) {
        writer->text.bytes[start] = count ? 'p' : '#';
    }
    writer->has_elements |= count > 0;
    return true;
}

static bool append_vertex(obj_writer *writer, span line) {
    const repair_job *job = writer->job;
    span words[MAX_VERTEX_WORDS];
    const size_t count = take_words(&line, words, MAX_VERTEX_WORDS);
    if (count < 3) {
        return model_fail(job->error, "line %zu: a vertex needs three numbers",
                          line_number_at(job->contents, line.start));
    }
    writer->vertex_count++;
    buffer_append_text(&writer->text, "v"); /* colours go unused */
    return buffer_append_position(&writer->text, words, count == 4 ? 4 : 3, job->contents,
                                  job->error);
}

/* Assimp goes by a line's first letter, so all that it has no use for is left out. */
static void append_name(obj_writer *writer, span keyword, span name) {
    static const char *const keywords[] = {"o", "object", "g", "group", "usemtl", "mtllib"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++) {
        if (word_is(keyword, keywords[i])) {
            span rest = name;
            take_word(&rest);
            /* Assimp cuts an object's name at a space, but not a group's. */
            const bool as_group = *keywords[i] == 'o' && span_size(rest);
            buffer_append_text(&writer->text, as_group ? "g" : keywords[i]);
            buffer_append(&writer->text, " ", span_size(name) > 0);
            for (const char *at = name.start; at < name.end; at++) {
                const bool is_space =
                    (unsigned char)*at < ' ' || (*at == '\\' && at + 1 == name.end);
                buffer_append(&writer->text, is_space ? " " : at, 1);
            }
        }
    }
}

/* As "v1.0 0 0" is, or a "v" before a no-break space, but not the remark "v1.0 of the exporter".
 * To skip it would spoil every face after it. */
static bool is_run_together(span keyword, span rest) {
    const span next = take_word(&rest);
    return span_size(keyword) > 1 && (*keyword.start == 'v' || *keyword.start == 'f') &&
           !isalpha((unsigned char)keyword.start[1]) &&
           !(span_size(next) && isalpha((unsigned char)*next.start));
}

static bool append_statement(obj_writer *writer, span line) {
    const span keyword = take_word(&line);
    if (word_is(keyword, "v")) {
        return append_vertex(writer, span_before_comment(line));
    }
    if (word_is(keyword, "f") || word_is(keyword, "fo")) {
        return append_element(writer, 'f', span_before_comment(line));
    }
    if (word_is(keyword, "l") || word_is(keyword, "p")) {
        return append_element(writer, word_is(keyword, "l") ? 'l' : 'p', span_before_comment(line));
    }
    if (writer->job->content == MODEL_SURFACES &&
        (word_is(keyword, "vt") || word_is(keyword, "vn"))) {
        const bool is_uv = word_is(keyword, "vt");
        *(is_uv ? &writer->has_uvs : &writer->has_normals) = true;
        buffer_append_text(&writer->text, is_uv ? "vt" : "vn");
        buffer_append_numbers_or_zeros(&writer->text, span_before_comment(line), is_uv ? 2 : 3);
    } else if (word_is(keyword, "surf") || word_is(keyword, "curv")) {
        model_warn_of_loss(writer->job->warning, "its free-form curves and surfaces are not read");
    } else if (is_run_together(keyword, line)) {
        return model_fail(
            writer->job->error, "line %zu: \"%.*s\" lacks a plain space after its first letter",
            line_number_at(writer->job->contents, keyword.start), SPAN_SHOWN(keyword));
    } else {
        append_name(writer, keyword, span_trimmed(line));
    }
    return true;
}

/* A line, with those that a backslash joins to it. */
static span take_statement(const file_contents *contents, span *text) {
    span line = take_line(text);
    line.start += word_starts_with(line, "\xEF\xBB\xBF") ? 3 : 0; /* where files were joined */
    while (span_size(line) && *line.start != '#' && line.end[-1] == '\\' && span_size(*text)) {
        contents->bytes[line.end - 1 - span_of(contents).start] = ' ';
        const span next = take_line(text);
        line.end = span_size(next) ? next.end : line.end;
    }
    return span_trimmed(line);
}

static bool append_statements(obj_writer *writer, bool only_vertices) {
    const repair_job *job = writer->job;
    buffer_reserve(&writer->text, job->contents->size);
    for (span text = span_of(job->contents); span_size(text);) {
        const span line = take_statement(job->contents, &text);
        span rest = line;
        if (!only_vertices || word_is(take_word(&rest), "v")) {
            if (!append_statement(writer, line)) {
                return false;
            }
            buffer_append_text(&writer->text, "\n");
        }
    }
    buffer_append_text(&writer->text, "# Assimp refuses an OBJ of under 16 bytes.\n");
    if (writer->vertex_count == 0) {
        return model_fail(job->error, "it holds no geometry: no line of it is an OBJ vertex");
    }
    return writer->highest_index <= writer->vertex_count ||
           fail_on_corner(writer, writer->highest_corner);
}

bool obj_repair(const repair_job *job) {
    obj_writer writer = {.job = job};
    if (!make_utf8(job->contents, job->error) || !append_statements(&writer, false)) {
        return buffer_discard(&writer.text);
    }
    if (!writer.has_elements) { /* Assimp finds no point cloud in a file that names an object */
        if (!buffer_replace(&writer.text, job->contents, job->error) ||
            !append_statements(&writer, true)) {
            return buffer_discard(&writer.text);
        }
    }
    return buffer_replace(&writer.text, job->contents, job->error) && shift_vertex_lines(job, "v ");
}
