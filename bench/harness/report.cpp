#include "harness/report.h"

#include "support/text.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <sstream>

namespace bench {
namespace {

struct Column {
    const char *title;
    bool numeric;
};

constexpr std::array<Column, 9> columns = {{{"Row", false},
                                            {"fastpick", true},
                                            {"Peer", true},
                                            {"Ratio", true},
                                            {"Floor", true},
                                            {"Aim", true},
                                            {"Meets", false},
                                            {"Against", false},
                                            {"Note", false}}};

using Cells = std::array<std::string, columns.size()>;

const char *verdict_text(Verdict verdict) {
    switch (verdict) {
    case Verdict::BelowFloor:
        return "NO";
    case Verdict::MeetsFloor:
        return "floor";
    case Verdict::MeetsAim:
        return "aim";
    case Verdict::Skipped:
        return "skipped";
    case Verdict::Failed:
        return "FAILED";
    case Verdict::Reported:
        break;
    }
    return "";
}

std::string bound_text(double bound, Unit unit) {
    std::ostringstream text;
    if (bound > 0) {
        text << bound << (unit == Unit::Bytes ? " B" : "x");
    }
    return text.str();
}

std::string figure_text(double figure, Unit unit) {
    return figure > 0 ? format_figure(figure, unit) : "";
}

std::string ratio_text(const Result &result) {
    return result.ratio() > 0 ? format_number(result.ratio()) + "x" : "";
}

// The titles, then a line for each outcome.
std::vector<Cells> tabulate(const std::vector<Outcome> &outcomes) {
    std::vector<Cells> lines(1);
    for (size_t i = 0; i < columns.size(); ++i) {
        lines[0][i] = columns[i].title;
    }
    for (const auto &[name, target, result, verdict] : outcomes) {
        // Why a row has no figure is in its line of progress, where it is printed as plain text.
        const bool measured = result.ours > 0;
        const Target shown = measured ? target : Target{};
        lines.push_back({name, figure_text(result.ours, result.unit),
                         figure_text(result.theirs, result.unit), ratio_text(result),
                         bound_text(shown.floor, result.unit), bound_text(shown.aim, result.unit),
                         verdict_text(verdict), result.peer, measured ? result.note : ""});
    }
    return lines;
}

} // namespace

void print_progress(const Outcome &outcome, bool answers_only) {
    const Result &result = outcome.result;
    std::string text = answers_only
                           ? "answers agree"
                           : figure_text(result.ours, result.unit) + "  " + ratio_text(result);
    if (outcome.verdict == Verdict::Skipped || outcome.verdict == Verdict::Failed) {
        text = std::string(verdict_text(outcome.verdict)) + ": " + result.note;
    }
    std::fprintf(stderr, "%-40s ", outcome.name.c_str());
    text_print(stderr, text.c_str());
    std::fputc('\n', stderr);
}

std::string text_table(const std::vector<Outcome> &outcomes) {
    const std::vector<Cells> lines = tabulate(outcomes);
    std::array<size_t, columns.size()> widths{};
    for (const Cells &cells : lines) {
        for (size_t i = 0; i < columns.size(); ++i) {
            widths[i] = std::max(widths[i], cells[i].size());
        }
    }
    std::string table;
    for (const Cells &cells : lines) {
        for (size_t i = 0; i < columns.size(); ++i) {
            const std::string padding(widths[i] - cells[i].size(), ' ');
            table += (columns[i].numeric ? padding + cells[i] : cells[i] + padding) + "  ";
        }
        table.erase(table.find_last_not_of(' ') + 1);
        table += '\n';
    }
    return table;
}

std::string markdown_table(const std::vector<Outcome> &outcomes) {
    std::vector<Cells> lines = tabulate(outcomes);
    for (size_t i = 1; i < lines.size(); ++i) {
        lines[i][0] = "`" + lines[i][0] + "`";
    }
    Cells rule;
    for (size_t i = 0; i < columns.size(); ++i) {
        rule[i] = columns[i].numeric ? "--:" : "---";
    }
    lines.insert(lines.begin() + 1, rule);
    std::string table;
    for (const Cells &cells : lines) {
        for (const std::string &cell : cells) {
            table += "| " + cell + " ";
        }
        table += "|\n";
    }
    return table;
}

size_t count_verdicts(const std::vector<Outcome> &outcomes, Verdict verdict) {
    const auto matches = [verdict](const Outcome &outcome) { return outcome.verdict == verdict; };
    return static_cast<size_t>(std::count_if(outcomes.begin(), outcomes.end(), matches));
}

} // namespace bench
