#include "model/assimp/ply_binary.h"

#define NO_VERTEX UINT32_MAX /* out of range in any mesh, so the scene's check finds it */

typedef struct ply_writer {
    const ply_element *vertices;
    double shift[3];
    model_content content;
    bool has_uvs; /* of corners */
    byte_buffer data;
    uint32_t face_count;
    size_t values_written;    /* of the vertex */
    byte_buffer corners, uvs; /* of the face */
    uint32_t strip[2];        /* its last two vertices */
    size_t strip_length;
} ply_writer;

static void append_word(byte_buffer *data, uint32_t word) {
    const uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8U), (uint8_t)(word >> 16U),
                             (uint8_t)(word >> 24U)};
    buffer_append(data, bytes, sizeof bytes);
}

static void append_float(byte_buffer *data, double value) {
    uint32_t word;
    memcpy(&word, &(float){(float)value}, sizeof word);
    append_word(data, word);
}

static uint32_t to_index(double value) {
    const bool is_whole = value >= 0 && value < NO_VERTEX && (double)(uint32_t)value == value;
    return is_whole ? (uint32_t)value : NO_VERTEX;
}

/* Assimp spends most of its time on each value, and a Gaussian splat has over 60. */
static bool is_kept(const ply_writer *writer, const ply_property *property) {
    return property->role <= PLY_Z || (writer->content == MODEL_SURFACES && !property->count_type);
}

static void visit_vertex(void *context, const ply_property *property, double value) {
    ply_writer *writer = context;
    if (is_kept(writer, property)) {
        const double shift = property->role <= PLY_Z ? writer->shift[property->role] : 0;
        append_float(&writer->data, value - shift);
        writer->values_written++;
    }
}

static void visit_face(void *context, const ply_property *property, double value) {
    ply_writer *writer = context;
    if (property->role == PLY_CORNERS) {
        append_word(&writer->corners, to_index(value));
    } else if (property->role == PLY_CORNER_UVS) {
        append_float(&writer->uvs, value);
    }
}

static void end_face(ply_writer *writer) {
    const size_t uv_size = writer->uvs.size == 2 * writer->corners.size ? writer->uvs.size : 0;
    append_word(&writer->data, (uint32_t)(writer->corners.size / 4));
    buffer_append(&writer->data, writer->corners.bytes, writer->corners.size);
    if (writer->has_uvs) {
        append_word(&writer->data, (uint32_t)(uv_size / 4));
        buffer_append(&writer->data, writer->uvs.bytes, uv_size);
    }
    writer->corners.size = writer->uvs.size = 0;
    writer->face_count++;
}

/* A strip starts again after -1, which in an unsigned type is the largest value. Every other
 * triangle is turned round, and those that repeat a vertex only join two strips. */
static void visit_strip(void *context, const ply_property *property, double value) {
    ply_writer *writer = context;
    if (property->role != PLY_CORNERS) {
        return;
    }
    const double largest = (double)(UINT64_MAX >> (64 - 8 * property->type->size));
    if (value == -1 || (value == largest && value >= writer->vertices->count)) {
        writer->strip_length = 0;
        return;
    }
    const uint32_t vertex = to_index(value);
    uint32_t *last = writer->strip;
    if (writer->strip_length >= 2 && last[0] != last[1] && last[0] != vertex && last[1] != vertex) {
        append_word(&writer->corners, last[writer->strip_length % 2]);
        append_word(&writer->corners, last[1 - writer->strip_length % 2]);
        append_word(&writer->corners, vertex);
        end_face(writer);
    }
    last[0] = last[1];
    last[1] = vertex;
    writer->strip_length++;
}

static void write_vertices(ply_writer *writer, ply_cursor cursor) {
    const ply_element *element = writer->vertices;
    size_t value_count = 0;
    for (size_t i = 0; i < element->property_count; i++) {
        value_count += is_kept(writer, &element->properties[i]);
    }
    for (uint32_t i = 0; i < element->count; i++) {
        writer->values_written = 0;
        ply_take_record(&cursor, element, visit_vertex, writer);
        for (; writer->values_written < value_count; writer->values_written++) {
            append_float(&writer->data, 0);
        }
    }
}

static void write_faces(ply_writer *writer, const ply_element *element, ply_cursor cursor) {
    for (uint32_t i = 0; i < element->count; i++) {
        writer->strip_length = 0;
        ply_take_record(&cursor, element, element->kind == PLY_FACES ? visit_face : visit_strip,
                        writer);
        if (element->kind == PLY_FACES) {
            end_face(writer);
        }
    }
}

void ply_write_binary(const ply_header *header, const ply_cursor *starts, fpk_vec3d shift,
                      model_content content, byte_buffer *file) {
    const ply_element *vertices = header->vertices;
    ply_writer writer = {
        .vertices = vertices, .shift = {shift.x, shift.y, shift.z}, .content = content};
    for (size_t i = 0; content == MODEL_SURFACES && i < header->property_count; i++) {
        writer.has_uvs |= header->properties[i].role == PLY_CORNER_UVS;
    }
    write_vertices(&writer, starts[vertices - header->elements]);
    for (size_t i = 0; i < header->element_count; i++) {
        if (header->elements[i].kind == PLY_FACES || header->elements[i].kind == PLY_STRIPS) {
            write_faces(&writer, &header->elements[i], starts[i]);
        }
    }
    file->failed = writer.data.failed || writer.corners.failed || writer.uvs.failed;
    ply_write_start(file, header, PLY_LITTLE_ENDIAN);
    ply_write_element(file, vertices);
    for (size_t i = 0; i < vertices->property_count; i++) {
        if (is_kept(&writer, &vertices->properties[i])) {
            ply_write_property(file, &vertices->properties[i], "float");
        }
    }
    /* Assimp drops an LF at the start of binary data, so the CRLF gives it one to drop. */
    buffer_print(file, "element face %lu\nproperty list uint uint vertex_indices\n%send_header\r\n",
                 (unsigned long)writer.face_count,
                 writer.has_uvs ? "property list uint float texcoord\n" : "");
    buffer_append(file, writer.data.bytes, writer.data.size);
    buffer_discard(&writer.data);
    buffer_discard(&writer.corners);
    buffer_discard(&writer.uvs);
}
