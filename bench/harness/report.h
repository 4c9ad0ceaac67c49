// The table of ratios, for a terminal or as Markdown.
#pragma once

#include "harness/suite.h"

namespace bench {

// One line on stderr.
void print_progress(const Outcome &outcome, bool answers_only);

// Only the terminal's table has floors and aims, since Markdown is for the documentation.
std::string text_table(const std::vector<Outcome> &outcomes);
std::string markdown_table(const std::vector<Outcome> &outcomes);

size_t count_verdicts(const std::vector<Outcome> &outcomes, Verdict verdict);

} // namespace bench
