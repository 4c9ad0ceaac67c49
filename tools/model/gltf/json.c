#include "model/gltf/json.h"

#include "model/error.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_STRICT
#define JSMN_PARENT_LINKS /* without them, jsmn is quadratic in an array's length */
#include <jsmn.h>

#define REPLACEMENT_CHARACTER 0xFFFDU

/* The values of a container lie side by side, so that an index is a step. */
typedef struct tree_builder {
    char *text;
    const jsmntok_t *tokens;
    json_value **value_of; /* for each token, its value; for a key, the value that it names */
    json_value *values;
    size_t value_count; /* given out so far */
} tree_builder;

static bool fail_at(const char *text, size_t offset, model_error *error) {
    size_t line = 1;
    size_t line_start = 0;
    for (size_t i = 0; i < offset; i++) {
        line += text[i] == '\n';
        line_start = text[i] == '\n' ? i + 1 : line_start;
    }
    return model_fail(error, "its JSON is malformed at line %zu, column %zu", line,
                      offset - line_start + 1);
}

static uint32_t read_hex4(const char *digits) {
    return (uint32_t)strtoul((char[]){digits[0], digits[1], digits[2], digits[3], '\0'}, NULL, 16);
}

/* Reads the digits after "\u", and the second half of a surrogate pair. */
static uint32_t take_code_point(const char **text) {
    const uint32_t high = read_hex4(*text);
    *text += 4;
    if (high >> 10U == 0x36 && (*text)[0] == '\\' && (*text)[1] == 'u') {
        const uint32_t low = read_hex4(*text + 2);
        if (low >> 10U == 0x37) {
            *text += 6;
            return 0x10000 + ((high & 0x3FFU) << 10U) + (low & 0x3FFU);
        }
    }
    return high == 0 || high >> 11U == 0x1B ? REPLACEMENT_CHARACTER : high;
}

static char *append_utf8(char *end, uint32_t code_point) {
    static const uint8_t lead_bits[] = {0, 0xC0, 0xE0, 0xF0};
    const unsigned more = (code_point > 0x7F ? 1U : 0U) + (code_point > 0x7FF ? 1U : 0U) +
                          (code_point > 0xFFFF ? 1U : 0U);
    *end++ = (char)(lead_bits[more] | code_point >> 6 * more);
    for (unsigned i = more; i-- > 0;) {
        *end++ = (char)(0x80U | (code_point >> 6 * i & 0x3FU));
    }
    return end;
}

/* jsmn has checked the escapes, but leaves them in. */
static const char *unescape(char *text, const jsmntok_t *token) {
    static const char escapes[] = "\"\\/bfnrt";
    text[token->end] = '\0';
    char *end = text + token->start + strcspn(text + token->start, "\\");
    for (const char *next = end; *next;) {
        if (*next != '\\') {
            *end++ = *next++;
            continue;
        }
        const char *escape = strchr(escapes, next[1]);
        next += 2;
        if (escape) {
            *end++ = "\"\\/\b\f\n\r\t"[escape - escapes];
        } else {
            end = append_utf8(end, take_code_point(&next));
        }
    }
    *end = '\0';
    return text + token->start;
}

static bool token_is(const char *text, const jsmntok_t *token, const char *word) {
    const size_t length = strlen(word);
    return (size_t)(token->end - token->start) == length &&
           memcmp(text + token->start, word, length) == 0;
}

static bool read_primitive(const char *text, const jsmntok_t *token, json_value *value) {
    if (token_is(text, token, "null")) {
        value->type = JSON_NULL;
        return true;
    }
    if (token_is(text, token, "true") || token_is(text, token, "false")) {
        value->type = JSON_BOOLEAN;
        value->number = text[token->start] == 't';
        return true;
    }
    char *end = NULL;
    value->type = JSON_NUMBER;
    value->number = strtod(text + token->start, &end);
    return end == text + token->end;
}

static bool is_key(const jsmntok_t *tokens, const jsmntok_t *token) {
    return token->parent >= 0 && tokens[token->parent].type == JSMN_OBJECT;
}

/* jsmn takes a colon anywhere, and does without commas between members. */
static bool is_in_place(const jsmntok_t *tokens, const jsmntok_t *token) {
    if (is_key(tokens, token)) {
        return token->type == JSMN_STRING && token->size == 1;
    }
    const bool is_container = token->type == JSMN_OBJECT || token->type == JSMN_ARRAY;
    return (token->parent < 0) == (token == tokens) && (is_container || token->size == 0);
}

/* Where a token's value goes: in its key's place, or next in its container. */
static json_value *place_value(const tree_builder *tree, const jsmntok_t *token) {
    if (token->parent < 0) {
        return tree->values;
    }
    json_value *parent = tree->value_of[token->parent];
    if (tree->tokens[token->parent].type == JSMN_STRING) {
        return parent;
    }
    json_value *value = &tree->values[parent->items - tree->values + parent->count++];
    value->parent = parent;
    return value;
}

/* Returns how many tokens are good. Strings stay raw, so that an error can still count lines. */
static int link_values(tree_builder *tree, int count) {
    for (int i = 0; i < count; i++) {
        const jsmntok_t *token = &tree->tokens[i];
        if (!is_in_place(tree->tokens, token)) {
            return i;
        }
        json_value *value = tree->value_of[i] = place_value(tree, token);
        if (token->type == JSMN_OBJECT || token->type == JSMN_ARRAY) {
            value->type = token->type == JSMN_OBJECT ? JSON_OBJECT : JSON_ARRAY;
            value->items = &tree->values[tree->value_count];
            tree->value_count += (size_t)token->size;
        } else if (token->type == JSMN_PRIMITIVE && !read_primitive(tree->text, token, value)) {
            return i;
        }
    }
    return count;
}

static void unescape_strings(const tree_builder *tree, int count) {
    for (int i = 0; i < count; i++) {
        const jsmntok_t *token = &tree->tokens[i];
        if (is_key(tree->tokens, token)) {
            tree->value_of[i]->key = unescape(tree->text, token);
        } else if (token->type == JSMN_STRING) {
            tree->value_of[i]->type = JSON_STRING;
            tree->value_of[i]->string = unescape(tree->text, token);
        }
    }
}

static json_value *build_tree(char *text, const jsmntok_t *tokens, int count, model_error *error) {
    tree_builder tree = {text, tokens, calloc((size_t)count, sizeof(json_value *)),
                         calloc((size_t)count, sizeof(json_value)), 1};
    const int linked = tree.value_of && tree.values ? link_values(&tree, count) : -1;
    if (linked == count) {
        unescape_strings(&tree, count);
    } else {
        if (linked < 0) {
            model_fail(error, "out of memory");
        } else {
            fail_at(text, (size_t)tokens[linked].start, error);
        }
        free(tree.values);
        tree.values = NULL;
    }
    free(tree.value_of);
    return tree.values;
}

/* Counts the tokens, and writes them unless `tokens` is NULL. 0 on failure. */
static int tokenize(const char *text, size_t size, jsmntok_t *tokens, int room,
                    model_error *error) {
    jsmn_parser parser;
    jsmn_init(&parser);
    const int count = jsmn_parse(&parser, text, size, tokens, (unsigned)room);
    if (count == JSMN_ERROR_PART || count == 0) {
        model_fail(error, "it is cut short: its JSON has no end");
    } else if (count < 0) {
        fail_at(text, parser.pos, error);
    }
    return count > 0 ? count : 0;
}

json_value *json_parse(char *text, size_t size, model_error *error) {
    if (size > INT_MAX) {
        model_fail(error, "its JSON is over the limit of 2 GiB; a GLB can be larger");
        return NULL;
    }
    const int count = tokenize(text, size, NULL, 0, error);
    if (count == 0) {
        return NULL;
    }
    jsmntok_t *tokens = calloc((size_t)count, sizeof *tokens);
    json_value *root = NULL;
    if (!tokens) {
        model_fail(error, "out of memory");
    } else if (tokenize(text, size, tokens, count, error)) {
        root = build_tree(text, tokens, count, error);
    }
    free(tokens);
    return root;
}

const json_value *json_member(const json_value *object, const char *key) {
    for (uint32_t i = 0; object && object->type == JSON_OBJECT && i < object->count; i++) {
        if (strcmp(object->items[i].key, key) == 0) {
            return object->items[i].type == JSON_NULL ? NULL : &object->items[i];
        }
    }
    return NULL;
}

uint32_t json_count(const json_value *container) {
    return container ? container->count : 0;
}

uint32_t json_index(const json_value *value) {
    return (uint32_t)(value - value->parent->items);
}

void json_append_path(const json_value *value, char *path, size_t size) {
    if (!value->parent) {
        return;
    }
    json_append_path(value->parent, path, size);
    const size_t length = strlen(path);
    if (value->key) {
        snprintf(path + length, size - length, "%s%s", length ? "." : "", value->key);
    } else {
        snprintf(path + length, size - length, "[%u]", (unsigned)json_index(value));
    }
}
