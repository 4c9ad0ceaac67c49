#include "spreadsheet.h"

#include <ctype.h>
#include <string.h>

/* As in "MARCH1" and "Sep 2". */
static bool starts_with_date(const char *text) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    for (size_t i = 0; i < sizeof months / sizeof *months; i++) {
        size_t length = 0;
        while (months[i][length] && tolower((unsigned char)text[length]) == months[i][length]) {
            length++;
        }
        if (length >= 3 && isdigit((unsigned char)text[length + strspn(text + length, " -/.,")])) {
            return true;
        }
    }
    return false;
}

/* Beyond ASCII, all but the blocks that hold spaces, currency signs, operators and the full-width
 * forms of digits and of "=". */
static bool is_letter(uint32_t code) {
    if (code < 0x80) {
        return isalpha((int)code) || code == '_';
    }
    return code >= 0xC0 && !(code >= 0x2000 && code <= 0x3000) &&
           !(code >= 0xFE00 && code <= 0xFFEF);
}

bool spreadsheet_would_convert(const char *text) {
    const char *rest = text;
    return *text && (!is_letter(text_take_character(&rest)) || text_equal_any_case(text, "true") ||
                     text_equal_any_case(text, "false") || starts_with_date(text));
}

/* Where the list separator is a semicolon, a spreadsheet starts a cell at one, quoted or not. */
static bool starts_formula_cell(const char *text) {
    return *text == ';' && strspn(text + 1 + strspn(text + 1, " \""), "=+-@") > 0;
}

text_spelling spreadsheet_spell(const char **text) {
    if (**text == '"' || starts_formula_cell(*text)) {
        return *(*text)++ == '"' ? (text_spelling){"\"\""} : (text_spelling){"\\x3b"};
    }
    return text_spell_for_terminal(text);
}
