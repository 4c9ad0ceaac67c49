/* Names in a quoted CSV field, written so that a spreadsheet keeps them as text. */
#ifndef FASTPICK_CLI_SPREADSHEET_H
#define FASTPICK_CLI_SPREADSHEET_H

#include "support/text.h"

/* Whether it might be taken for a formula, a number, a date or a truth value, which quotes do not
 * prevent and an apostrophe in front does. Also if it starts with an apostrophe, so that a program
 * can always drop the first. */
bool spreadsheet_would_convert(const char *text);

/* A text_speller. It escapes line breaks as for a terminal, so a row is always one line. */
text_spelling spreadsheet_spell(const char **text);

#endif
