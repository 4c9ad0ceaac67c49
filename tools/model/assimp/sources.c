#include "model/assimp/sources.h"

#include "model/assimp/repair.h"
#include "model/error.h"
#include "model/locate.h"

#include <stdlib.h>
#include <string.h>

struct source {
    source *next;
    file_contents contents;
    char path[];
};

typedef struct stream {
    struct aiFile callbacks; /* first, so that Assimp's pointer is the stream's */
    file_contents contents;
    size_t position;
} stream;

static bool read_repaired(const char *model_path, const char *path, file_contents *contents,
                          model_error *error) {
    char *found = locate_file(model_path, path);
    const char *problem = file_read(found ? found : path, contents);
    free(found);
    return problem ? model_fail(error, "%s", problem) : repair_file(path, contents, error);
}

const file_contents *sources_read(source_set *sources, const char *path, model_error *error) {
    for (const source *known = sources->first; known; known = known->next) {
        if (strcmp(known->path, path) == 0) {
            return &known->contents;
        }
    }
    const size_t path_size = strlen(path) + 1;
    source *added = calloc(1, sizeof *added + path_size);
    if (!added) {
        model_fail(error, "out of memory");
        return NULL;
    }
    if (!read_repaired(sources->model_path, path, &added->contents, error)) {
        free(added->contents.bytes);
        free(added);
        return NULL;
    }
    memcpy(added->path, path, path_size);
    added->next = sources->first;
    sources->first = added;
    return &added->contents;
}

void sources_free(source_set *sources) {
    while (sources->first) {
        source *gone = sources->first;
        sources->first = gone->next;
        free(gone->contents.bytes);
        free(gone);
    }
}

static size_t read_stream(struct aiFile *file, char *buffer, size_t size, size_t count) {
    stream *input = (stream *)file;
    const size_t available = size ? (input->contents.size - input->position) / size : 0;
    count = count < available ? count : available;
    if (count) {
        memcpy(buffer, input->contents.bytes + input->position, size * count);
        input->position += size * count;
    }
    return count;
}

static size_t tell_stream(struct aiFile *file) {
    return ((stream *)file)->position;
}

static size_t measure_stream(struct aiFile *file) {
    return ((stream *)file)->contents.size;
}

static aiReturn seek_stream(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    stream *input = (stream *)file;
    size_t position = offset; /* a step back arrives as a huge offset, and wraps */
    if (origin != aiOrigin_SET) {
        position += origin == aiOrigin_CUR ? input->position : input->contents.size;
    }
    /* As in a file, one may go past the end, and reads nothing there. */
    input->position = position < input->contents.size ? position : input->contents.size;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_stream(struct aiFileIO *io, const char *path, const char *mode) {
    model_error ignored; /* Assimp says so if it cannot do without the file */
    const file_contents *contents = sources_read((source_set *)io->UserData, path, &ignored);
    if (!contents || mode[0] != 'r') {
        return NULL;
    }
    stream *input = malloc(sizeof *input);
    if (input) {
        *input = (stream){.callbacks = {.ReadProc = read_stream,
                                        .TellProc = tell_stream,
                                        .FileSizeProc = measure_stream,
                                        .SeekProc = seek_stream},
                          .contents = *contents};
    }
    return (struct aiFile *)input;
}

static void close_stream(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    free(file);
}

struct aiFileIO sources_as_io(source_set *sources) {
    return (struct aiFileIO){open_stream, close_stream, (aiUserData)sources};
}
