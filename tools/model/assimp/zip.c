#include "model/assimp/zip.h"

#include "model/error.h"

#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <stdlib.h>

#define CHUNK_SIZE 65536U
#define IGNORING_CASE 2

typedef struct memory_file {
    byte_buffer buffer;
    size_t position;
} memory_file;

typedef struct listed_entry {
    char name[ZIP_NAME_SIZE]; /* first, so that an entry compares as its name */
    unz64_file_pos position;
} listed_entry;

struct zip_reader {
    memory_file file;
    unzFile archive;
    byte_buffer entries; /* of listed_entry, sorted by name; minizip's own search reads them all */
};

static voidpf open_memory(voidpf file, const void *name, int mode) {
    (void)name;
    (void)mode;
    return file;
}

static uLong read_memory(voidpf opaque, voidpf stream, void *bytes, uLong size) {
    (void)opaque;
    memory_file *file = stream;
    const size_t left = file->buffer.size - file->position;
    const size_t count = size < left ? size : left;
    memcpy(bytes, file->buffer.bytes + file->position, count);
    file->position += count;
    return (uLong)count;
}

static uLong write_memory(voidpf opaque, voidpf stream, const void *bytes, uLong size) {
    (void)opaque;
    memory_file *file = stream;
    if (!buffer_reserve(&file->buffer, size)) {
        return 0;
    }
    memcpy(file->buffer.bytes + file->position, bytes, size);
    file->position += size;
    file->buffer.size = file->position > file->buffer.size ? file->position : file->buffer.size;
    return size;
}

static ZPOS64_T tell_memory(voidpf opaque, voidpf stream) {
    (void)opaque;
    return ((memory_file *)stream)->position;
}

static long seek_memory(voidpf opaque, voidpf stream, ZPOS64_T offset, int origin) {
    (void)opaque;
    memory_file *file = stream;
    if (origin != ZLIB_FILEFUNC_SEEK_SET) {
        offset += origin == ZLIB_FILEFUNC_SEEK_CUR ? file->position : file->buffer.size;
    }
    if (offset > file->buffer.size) {
        return -1;
    }
    file->position = (size_t)offset;
    return 0;
}

static int succeed(voidpf opaque, voidpf stream) {
    (void)opaque;
    (void)stream;
    return 0;
}

static zlib_filefunc64_def functions_for(memory_file *file) {
    return (zlib_filefunc64_def){open_memory, read_memory, write_memory, tell_memory,
                                 seek_memory, succeed,     succeed,      file};
}

static int compare_names(const void *a, const void *b) {
    return unzStringFileNameCompare(a, b, IGNORING_CASE);
}

static bool list_entries(zip_reader *zip) {
    for (int status = unzGoToFirstFile(zip->archive); status == UNZ_OK;
         status = unzGoToNextFile(zip->archive)) {
        listed_entry entry = {0};
        unzGetCurrentFileInfo64(zip->archive, NULL, entry.name, ZIP_NAME_SIZE - 1, NULL, 0, NULL,
                                0);
        unzGetFilePos64(zip->archive, &entry.position);
        buffer_append(&zip->entries, &entry, sizeof entry);
    }
    if (!buffer_reserve(&zip->entries, 0)) {
        return false;
    }
    qsort(zip->entries.bytes, zip_entry_count(zip), sizeof(listed_entry), compare_names);
    return true;
}

zip_reader *zip_open(const file_contents *archive, model_error *error) {
    zip_reader *zip = calloc(1, sizeof *zip);
    if (zip) {
        zip->file.buffer = (byte_buffer){.bytes = archive->bytes, .size = archive->size};
        zlib_filefunc64_def functions = functions_for(&zip->file);
        zip->archive = unzOpen2_64("", &functions);
    }
    if (zip && !zip->archive) {
        model_fail(error, strncmp((const char *)archive->bytes, "PK", 2) == 0
                              ? "it is cut short or damaged: its zip directory is missing"
                              : "it is not a zip archive, as a file of its kind is");
    } else if (!zip || !list_entries(zip)) {
        model_fail(error, "out of memory");
    } else {
        return zip;
    }
    zip_close(zip);
    return NULL;
}

void zip_close(zip_reader *zip) {
    if (zip) {
        unzClose(zip->archive);
        buffer_discard(&zip->entries);
        free(zip);
    }
}

size_t zip_entry_count(const zip_reader *zip) {
    return zip->entries.size / sizeof(listed_entry);
}

bool zip_find(const zip_reader *zip, const char *name, size_t *entry, model_error *error) {
    const uint8_t *found = bsearch(name, zip->entries.bytes, zip_entry_count(zip),
                                   sizeof(listed_entry), compare_names);
    *entry = found ? (size_t)(found - zip->entries.bytes) / sizeof(listed_entry) : 0;
    return found || model_fail(error, "it lacks its part %s", name);
}

/* Closing the entry checks its CRC. */
bool zip_read(zip_reader *zip, size_t entry, file_contents *unpacked, model_error *error) {
    const listed_entry *listed = (const listed_entry *)(const void *)zip->entries.bytes + entry;
    const bool is_open = unzGoToFilePos64(zip->archive, &listed->position) == UNZ_OK &&
                         unzOpenCurrentFile(zip->archive) == UNZ_OK;
    byte_buffer bytes = {0};
    int count = is_open ? 1 : -1;
    while (count > 0 && buffer_reserve(&bytes, CHUNK_SIZE)) {
        count = unzReadCurrentFile(zip->archive, bytes.bytes + bytes.size, CHUNK_SIZE);
        bytes.size += count > 0 ? (size_t)count : 0;
    }
    if (unzCloseCurrentFile(zip->archive) != UNZ_OK || count < 0) {
        model_fail(error, "its part %s cannot be unpacked", listed->name);
        return buffer_discard(&bytes);
    }
    return buffer_replace(&bytes, unpacked, error);
}

bool zip_write(const zip_entry *entries, size_t count, file_contents *archive, model_error *error) {
    memory_file file = {0};
    zlib_filefunc64_def functions = functions_for(&file);
    zipFile zip = zipOpen2_64("", APPEND_STATUS_CREATE, NULL, &functions);
    bool done = zip != NULL;
    for (size_t i = 0; done && i < count; i++) {
        done = entries[i].size < UINT32_MAX &&
               zipOpenNewFileInZip(zip, entries[i].name, NULL, NULL, 0, NULL, 0, NULL, 0, 0) ==
                   ZIP_OK &&
               zipWriteInFileInZip(zip, entries[i].bytes, (unsigned)entries[i].size) == ZIP_OK;
    }
    if (!zip || zipClose(zip, NULL) != ZIP_OK || !done) {
        buffer_discard(&file.buffer);
    }
    return buffer_replace(&file.buffer, archive, error);
}
