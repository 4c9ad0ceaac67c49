#include "model/encoding.h"

#include "model/error.h"

#include <stdlib.h>
#include <string.h>

#ifdef FASTPICK_HAS_ICONV

#include <errno.h>
#include <iconv.h>

/* The byte order mark tells iconv the order. An odd last byte is dropped. */
static bool convert_utf16(file_contents *contents, model_error *error) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return model_fail(error, "it is in UTF-16, which this system's iconv cannot decode");
    }
    char *in = (char *)contents->bytes;
    size_t in_left = contents->size;
    size_t out_left = in_left / 2 * 3; /* the byte order mark's share holds the final zero */
    char *utf8 = calloc(out_left, 1);
    char *out = utf8;
    while (utf8 && iconv(converter, &in, &in_left, &out, &out_left) == (size_t)-1 &&
           errno == EILSEQ) {
        *out++ = '?'; /* an unpaired surrogate, as in a name that was truncated */
        out_left--;
        in += 2;
        in_left -= 2;
    }
    iconv_close(converter);
    if (!utf8) {
        return model_fail(error, "out of memory");
    }
    free(contents->bytes);
    *contents = (file_contents){(uint8_t *)utf8, (size_t)(out - utf8)};
    return true;
}

#else

static bool convert_utf16(file_contents *contents, model_error *error) {
    (void)contents;
    return model_fail(error, "it is in UTF-16, and this build has no iconv; save it as UTF-8");
}

#endif

bool make_utf8(file_contents *contents, model_error *error) {
    const char *text = (const char *)contents->bytes;
    const bool utf16 = strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0;
    if (utf16 && !convert_utf16(contents, error)) {
        return false;
    }
    while (strncmp((const char *)contents->bytes, "\xEF\xBB\xBF", 3) == 0) {
        contents->size -= 3;
        memmove(contents->bytes, contents->bytes + 3, contents->size + 1);
    }
    return true;
}
