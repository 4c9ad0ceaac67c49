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

/* NULL on failure. */
static source *add_source(source_set *sources, const char *path, repair_job job) {
    const size_t path_size = strlen(path) + sizeof ".ply";
    source *added = calloc(1, sizeof *added + path_size);
    if (!added) {
        model_fail(job.error, "out of memory");
        return NULL;
    }
    job.contents = &added->contents;
    job.content = sources->content;
    char *found = locate_file(sources->model_path, path);
    const char *problem = file_read(found ? found : path, job.contents);
    free(found);
    if (problem ? !model_fail(job.error, "%s", problem) : !repair_file(path, &job)) {
        free(added->contents.bytes);
        free(added);
        return NULL;
    }
    snprintf(added->path, path_size, "%s%s", path, job.extension ? *job.extension : "");
    added->next = sources->first;
    sources->first = added;
    return added;
}

const file_contents *sources_read_model(source_set *sources, model_error *warning,
                                        model_error *error) {
    const char *extension = "";
    const source *added = add_source(
        sources, sources->model_path,
        (repair_job){
            .warning = warning, .error = error, .shift = &sources->shift, .extension = &extension});
    sources->assimp_path = added ? added->path : sources->model_path;
    return added ? &added->contents : NULL;
}

static const source *find_or_add_source(source_set *sources, const char *path) {
    for (const source *known = sources->first; known; known = known->next) {
        if (strcmp(known->path, path) == 0) {
            return known;
        }
    }
    model_error ignored = {0}; /* Assimp says so if it cannot do without the file */
    return add_source(sources, path, (repair_job){.warning = &ignored, .error = &ignored});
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
    const source *opened = find_or_add_source((source_set *)io->UserData, path);
    if (!opened || mode[0] != 'r') {
        return NULL;
    }
    stream *input = malloc(sizeof *input);
    if (input) {
        *input = (stream){.callbacks = {.ReadProc = read_stream,
                                        .TellProc = tell_stream,
                                        .FileSizeProc = measure_stream,
                                        .SeekProc = seek_stream},
                          .contents = opened->contents};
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
