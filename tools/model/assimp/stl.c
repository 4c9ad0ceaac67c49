#include "model/assimp/stl.h"

#include "model/assimp/shift.h"
#include "model/assimp/words.h"
#include "model/encoding.h"
#include "model/error.h"

#include <inttypes.h>

/* In bytes. The header ends with the triangle count, in 32 bits, little-endian. */
enum { HEADER_SIZE = 84, COUNT_OFFSET = 80, TRIANGLE_SIZE = 50 };

static uint64_t promised_triangles(const file_contents *contents) {
    uint64_t count = 0;
    for (size_t i = 1; contents->size >= HEADER_SIZE && i <= 4; i++) {
        count = count << 8U | contents->bytes[HEADER_SIZE - i];
    }
    return count;
}

/* The header says nothing, as it may be any 80 bytes. But four bytes of UTF-8 make a count that no
 * file of 4 GiB can hold, and four of UTF-16 have a zero in every other. */
static bool is_whole_binary(const file_contents *contents) {
    const uint8_t *bytes = contents->bytes;
    const uint64_t count = promised_triangles(contents);
    const uint64_t size = HEADER_SIZE + TRIANGLE_SIZE * count;
    const bool may_be_utf16 = bytes[0] >= 0xFE && count > 0xFFFF && (count & 0xFF00FF00U) == 0;
    return contents->size == size || (contents->size > size && !may_be_utf16);
}

static bool repair_binary(const repair_job *job) {
    file_contents *contents = job->contents;
    uint64_t count = promised_triangles(contents);
    const size_t size = HEADER_SIZE + TRIANGLE_SIZE * (size_t)count;
    const size_t extra = contents->size - size;
    const bool has_more =
        extra >= TRIANGLE_SIZE && /* and not one byte over and over */
        memcmp(contents->bytes + size, contents->bytes + size + 1, extra - 1) != 0;
    if (has_more && count == 0) { /* a program that writes to a pipe cannot go back to the count */
        count = extra / TRIANGLE_SIZE;
    } else if (has_more && extra % TRIANGLE_SIZE == 0) {
        model_warn_of_loss(job->warning,
                           "its header counts %" PRIu64 " triangles, and it has room for %zu more",
                           count, extra / TRIANGLE_SIZE);
    }
    for (size_t i = 0; i < 4; i++) {
        contents->bytes[COUNT_OFFSET + i] = (uint8_t)(count >> 8 * i);
    }
    contents->size = HEADER_SIZE + TRIANGLE_SIZE * (size_t)count;
    contents->bytes[contents->size] = '\0';
    if (memcmp(contents->bytes, "COLOR=", 6) != 0) { /* the one start that means something */
        memset(contents->bytes, ' ', 4);
    }
    return count > 0 || model_fail(job->error, "it holds no geometry");
}

typedef struct stl_writer {
    const repair_job *job;
    span rest;
    byte_buffer text;
    bool in_solid;
    size_t whole_size; /* of the text up to its last whole facet */
    unsigned corners;  /* of the facet so far; 3 between facets */
} stl_writer;

static bool starts_facet(span text) {
    return word_is(take_word(&text), "facet") && word_is(take_word(&text), "normal");
}

/* A name takes up the rest of its line, unless the whole file is one line. Gives its first word. */
static span take_name(span *rest) {
    span line = {rest->start, rest->start + strcspn(rest->start, "\r\n")};
    span name = {line.start, line.start};
    while (span_size(line) && !starts_facet(line)) {
        const span word = take_word(&line);
        name = span_size(name) ? name : word;
    }
    rest->start = line.start;
    return name;
}

static void open_solid(stl_writer *writer, span name) {
    if (!writer->in_solid) {
        buffer_append_text(&writer->text, "solid ");
        buffer_append(&writer->text, name.start, span_size(name) < 1000 ? span_size(name) : 1000);
        buffer_append_text(&writer->text, "\n");
        writer->whole_size = writer->text.size;
    }
    writer->in_solid = true;
}

static void append_normal(stl_writer *writer) {
    open_solid(writer, (span){writer->rest.start, writer->rest.start});
    span numbers = writer->rest;
    if (writer->job->content == MODEL_SURFACES && word_is(take_word(&numbers), "normal")) {
        buffer_append_text(&writer->text, "facet normal");
        buffer_append_numbers_or_zeros(&writer->text, numbers, 3);
        buffer_append_text(&writer->text, "\n");
    } else {
        buffer_append_text(&writer->text, "facet normal 0 0 0\n");
    }
    writer->corners = 0;
}

/* In columns of a fixed width, a minus sign may take the place of the space. */
static span take_number(span *text) {
    span word = take_word(text);
    for (const char *at = word.start + 1; at < word.end; at++) {
        if (*at == '-' && at[-1] >= '0' && at[-1] <= '9') {
            text->start = word.end = at;
        }
    }
    return word;
}

static bool append_vertex(stl_writer *writer) {
    const repair_job *job = writer->job;
    span words[3];
    for (size_t i = 0; i < 3; i++) {
        words[i] = take_number(&writer->rest);
    }
    if (span_size(writer->rest) == 0) {
        return true; /* the file ends here, perhaps within a number */
    }
    if (writer->corners == 3) {
        if (!job->warning->message[0]) {
            model_warn_of_loss(job->warning, "line %zu: a facet has more than three vertices",
                               line_number_at(job->contents, words[0].start));
        }
        return true;
    }
    buffer_append_text(&writer->text, "vertex");
    const bool valid = buffer_append_position(&writer->text, words, 3, job->contents, job->error);
    buffer_append_text(&writer->text, "\n");
    writer->whole_size = ++writer->corners == 3 ? writer->text.size : writer->whole_size;
    return valid;
}

/* Elsewhere "solid" may be a word of a remark after the last solid. */
static bool starts_line(const file_contents *contents, const char *at) {
    const char *first = span_of(contents).start;
    while (at > first && (at[-1] == ' ' || at[-1] == '\t')) {
        at--;
    }
    return at == first || (unsigned char)at[-1] < ' ';
}

static bool append_keyword(stl_writer *writer, span word) {
    if (word_is(word, "vertex")) {
        return append_vertex(writer);
    }
    const bool is_facet = word_is(word, "facet");
    /* Some programs write "end facet" and "end solid". */
    const bool is_end = word_is(word, "end") ? word_is(take_word(&writer->rest), "solid")
                                             : word_starts_with(word, "endsolid");
    if ((is_facet || is_end) && writer->corners < 3) {
        return model_fail(writer->job->error, "line %zu: the facet before has too few vertices",
                          line_number_at(writer->job->contents, word.start));
    }
    if (is_facet) {
        append_normal(writer);
    } else if (is_end) {
        take_name(&writer->rest);
        buffer_append_text(&writer->text, writer->in_solid ? "endsolid\n" : "");
        writer->in_solid = false;
    } else if (word_starts_with(word, "solid") && starts_line(writer->job->contents, word.start)) {
        writer->rest.start = word.start + 5;
        open_solid(writer, take_name(&writer->rest));
    }
    return true;
}

static bool repair_text(const repair_job *job) {
    stl_writer writer = {.job = job, .rest = span_of(job->contents), .corners = 3};
    buffer_reserve(&writer.text, job->contents->size);
    while (span_size(writer.rest)) {
        if (!append_keyword(&writer, take_word(&writer.rest))) {
            return buffer_discard(&writer.text);
        }
    }
    if (writer.in_solid && !writer.text.failed) {
        model_warn_of_loss(job->warning, "the file ends before its endsolid");
        writer.text.size = writer.whole_size;
        buffer_append_text(&writer.text, "endsolid\n");
    }
    return buffer_replace(&writer.text, job->contents, job->error) &&
           (strstr(span_of(job->contents).start, "\nvertex ") ||
            model_fail(job->error, "it holds no geometry")) &&
           shift_vertex_lines(job, "vertex ");
}

/* Text may have zeros after its end, as padding. */
static bool is_text(const file_contents *contents) {
    const span text = span_trimmed(span_of(contents));
    return memchr(text.start, '\0', span_size(text)) == NULL;
}

/* A binary header may start with "solid" too, and a name in text may be padded with zeros. */
static bool is_text_stl(const file_contents *contents) {
    span text = span_of(contents);
    for (size_t i = 0; i < 100 && span_size(text); i++) {
        span line = take_line(&text);
        if (starts_facet(line) || (word_is(take_word(&line), "solid") && is_text(contents))) {
            return true;
        }
    }
    return false;
}

bool stl_repair(const repair_job *job) {
    const file_contents *contents = job->contents;
    if (contents->size >= HEADER_SIZE && is_whole_binary(contents) &&
        (promised_triangles(contents) > 0 || !strstr(span_of(contents).start, "endsolid"))) {
        return repair_binary(job);
    }
    const uint64_t promised = promised_triangles(contents);
    const size_t size = contents->size;
    if (!make_utf8(job->contents, job->error)) {
        return false;
    }
    if (is_text_stl(contents)) {
        return repair_text(job);
    }
    if (size < HEADER_SIZE || (is_text(contents) && contents->size + 3 >= size)) {
        return model_fail(job->error, "it is neither a text STL nor a binary one");
    }
    return model_fail(job->error,
                      "it is cut short, or is not an STL: its header counts %" PRIu64
                      " triangles, and it has room for %zu",
                      promised, (size - HEADER_SIZE) / TRIANGLE_SIZE);
}
