#include "font_file.h"

#include <limits.h>

/* In bytes, from the OpenType specification's "Organization of an OpenType Font". */
enum {
    COLLECTION_HEADER_SIZE = 16,
    DIRECTORY_HEADER_SIZE = 12,
    TABLE_COUNT_AT = 4,
    RECORD_SIZE = 16,
    TABLE_OFFSET_AT = 8,
    TABLE_LENGTH_AT = 12
};

static uint64_t big_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8U | bytes[i];
    }
    return value;
}

static bool tables_fit(const file_contents *file, size_t directory) {
    const size_t records = directory + DIRECTORY_HEADER_SIZE;
    if (records > file->size) {
        return false;
    }
    const uint64_t count = big_endian(file->bytes + directory + TABLE_COUNT_AT, 2);
    if (count * RECORD_SIZE > file->size - records) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *record = file->bytes + records + i * RECORD_SIZE;
        if (big_endian(record + TABLE_OFFSET_AT, 4) + big_endian(record + TABLE_LENGTH_AT, 4) >
            file->size) {
            return false;
        }
    }
    return true;
}

const char *font_file_open(const file_contents *file, stbtt_fontinfo *info) {
    const bool plausible = file->size >= COLLECTION_HEADER_SIZE && file->size <= INT_MAX;
    const int directory = plausible ? stbtt_GetFontOffsetForIndex(file->bytes, 0) : -1;
    if (directory >= 0 && !tables_fit(file, (size_t)directory)) {
        return "the font is cut short or damaged";
    }
    return directory >= 0 && stbtt_InitFont(info, file->bytes, directory) != 0
               ? NULL
               : "not a TrueType font";
}
