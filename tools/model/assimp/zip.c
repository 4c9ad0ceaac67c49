#include "model/assimp/zip.h"

#include "model/error.h"

#include <minizip/unzip.h>
#include <minizip/zip.h>

#define CHUNK_SIZE 65536U
#define IGNORING_CASE 2

typedef struct memory_file {
    byte_buffer buffer;
    size_t position;
} memory_file;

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

/* Closing the entry checks its CRC. */
static bool unpack_entry(unzFile zip, byte_buffer *bytes) {
    int count = unzOpenCurrentFile(zip) == UNZ_OK ? 1 : -1;
    while (count > 0 && buffer_reserve(bytes, CHUNK_SIZE)) {
        count = unzReadCurrentFile(zip, bytes->bytes + bytes->size, CHUNK_SIZE);
        bytes->size += count > 0 ? (size_t)count : 0;
    }
    return count >= 0 && unzCloseCurrentFile(zip) == UNZ_OK;
}

bool zip_read(const file_contents *archive, const char *name, file_contents *unpacked,
              model_error *error) {
    memory_file file = {.buffer = {.bytes = archive->bytes, .size = archive->size}};
    zlib_filefunc64_def functions = functions_for(&file);
    unzFile zip = unzOpen2_64("", &functions);
    if (!zip) {
        return model_fail(error, strncmp((const char *)archive->bytes, "PK", 2) == 0
                                     ? "it is cut short or damaged: its zip directory is missing"
                                     : "it is not a zip archive, as a file of its kind is");
    }
    byte_buffer bytes = {0};
    const bool found = unzLocateFile(zip, name, IGNORING_CASE) == UNZ_OK;
    const bool done = found && unpack_entry(zip, &bytes);
    unzClose(zip);
    if (!done) {
        model_fail(error, found ? "its part %s cannot be unpacked" : "it lacks its part %s", name);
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
