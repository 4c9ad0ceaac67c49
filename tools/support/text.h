/* Text from files and command lines, which may hold any bytes, written so that it stays text. */
#ifndef FASTPICK_TOOLS_TEXT_H
#define FASTPICK_TOOLS_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The character at *text, which it steps past. U+FFFD for a control or a stray byte. */
uint32_t text_take_character(const char **text);

typedef struct text_spelling {
    char text[16];
} text_spelling;

/* Steps past one character, and returns it as it is to be written. */
typedef text_spelling (*text_speller)(const char **text);
text_spelling text_spell_for_terminal(const char **text);
text_spelling text_spell_for_json(const char **text);

/* For a terminal: control characters and bytes that are not UTF-8 become \xNN or \uNNNN. */
void text_print(FILE *stream, const char *text);

/* The same into a buffer of at least one byte, cut after the last character that fits. */
void text_escape(char *buffer, size_t size, const char *text);

/* A JSON string with its quotes. Bytes that are not UTF-8 become U+FFFD. */
void text_print_json(FILE *stream, const char *text);

/* Whether they differ in nothing but the case of ASCII letters. */
bool text_equal_any_case(const char *a, const char *b);

/* From malloc, or NULL. */
char *text_copy(const char *text);

#ifdef __cplusplus
}
#endif
#endif
