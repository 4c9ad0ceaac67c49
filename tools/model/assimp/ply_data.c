#include "model/assimp/ply_data.h"

static double decode(const ply_type *type, const uint8_t *bytes, ply_encoding encoding) {
    uint64_t bits = 0;
    for (size_t i = 0; i < type->size; i++) {
        bits = bits << 8U | bytes[encoding == PLY_BIG_ENDIAN ? i : type->size - 1 - i];
    }
    if (type->number == PLY_REAL) {
        float single;
        double value;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        memcpy(&value, &bits, sizeof value);
        return type->size == sizeof single ? single : value;
    }
    const uint8_t top_byte = bytes[encoding == PLY_BIG_ENDIAN ? 0 : type->size - 1];
    if (type->number == PLY_SIGNED && top_byte >= 0x80) {
        return (double)(int64_t)(type->size < 8 ? bits | UINT64_MAX << 8 * type->size : bits);
    }
    return (double)bits;
}

static bool fail(ply_cursor *cursor, const char *problem, const char *place) {
    cursor->problem = problem;
    cursor->place = place;
    return false;
}

/* `from` is the record's line, or all that is left. */
static bool take_value(ply_cursor *cursor, span *from, const ply_type *type, double *value) {
    if (cursor->encoding != PLY_TEXT) {
        if (span_size(*from) < type->size) {
            return fail(cursor, NULL, from->start);
        }
        *value = decode(type, (const uint8_t *)from->start, cursor->encoding);
        from->start += type->size;
        return true;
    }
    const span word = take_word(from);
    const number_kind kind = read_number(word, value);
    if (kind == NOT_A_NUMBER) {
        const char *problem = span_size(word) ? "a value is not a number" : "a value is missing";
        return fail(cursor, span_size(cursor->rest) ? problem : NULL, word.start);
    }
    const bool suits_integer = kind == WHOLE_NUMBER && span_size(word) < 10 &&
                               (type->number == PLY_SIGNED || *word.start != '-');
    cursor->has_odd_number |= type->number == PLY_REAL ? kind == ODD_NUMBER : !suits_integer;
    return true;
}

static bool take_property(ply_cursor *cursor, span *from, const ply_property *property,
                          ply_visitor *visit, void *context) {
    if (property->may_be_word && property->role == PLY_OTHER) {
        cursor->has_odd_number = true;
        if (visit) {
            visit(context, property, 0);
        }
        return span_size(take_word(from)) > 0 ||
               fail(cursor, span_size(cursor->rest) ? "a value is missing" : NULL, from->start);
    }
    double length = 1;
    if (property->count_type && !take_value(cursor, from, property->count_type, &length)) {
        return false;
    }
    if (!(length >= 0 && length <= UINT32_MAX) || (double)(uint32_t)length != length) {
        return fail(cursor, "the length of a list is not a count", from->start);
    }
    const size_t count = (uint32_t)length;
    if (!visit && cursor->encoding != PLY_TEXT) {
        const bool fits = count <= span_size(*from) / property->type->size;
        from->start += fits ? count * property->type->size : 0;
        return fits || fail(cursor, NULL, from->start);
    }
    for (size_t i = 0; i < count; i++) {
        double value = 0;
        if (!take_value(cursor, from, property->type, &value)) {
            return false;
        }
        if (visit) {
            visit(context, property, value);
        }
    }
    return true;
}

bool ply_take_record(ply_cursor *cursor, const ply_element *element, ply_visitor *visit,
                     void *context) {
    const bool by_lines = cursor->encoding == PLY_TEXT && cursor->layout != PLY_WORDS;
    const bool is_loose = by_lines && cursor->layout == PLY_LOOSE_LINES;
    span line = {cursor->rest.start, cursor->rest.start};
    while (by_lines && span_size(line) == 0) {
        if (span_size(cursor->rest) == 0) {
            return fail(cursor, NULL, line.start);
        }
        line = take_line(&cursor->rest);
    }
    for (size_t i = 0; i < element->property_count; i++) {
        const ply_property *property = &element->properties[i];
        if (is_loose && span_size(line) == 0 && property->role > PLY_CORNERS) {
            continue;
        }
        if (!take_property(cursor, by_lines ? &line : &cursor->rest, property, visit, context)) {
            return false;
        }
    }
    return is_loose || span_size(line) == 0 || fail(cursor, "it has too many values", line.start);
}
