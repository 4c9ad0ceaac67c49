#include "harness/report.h"

#include "support/text.h"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <sstream>

namespace bench {
namespace {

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

bool measured(const Outcome &outcome) {
    return outcome.result.ours > 0;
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

std::string ratio_text(double ratio) {
    return ratio > 0 ? format_number(ratio) + "x" : "";
}

struct Column {
    bool numeric;
    std::vector<std::string> cells; // the title, then one for each outcome
};

enum class Floors { Shown, Hidden };

// A column in which no row has anything is left out.
std::vector<Column> tabulate(const std::vector<Outcome> &outcomes, Floors floors) {
    std::vector<Column> columns;
    const auto add = [&](const char *title, bool numeric, const auto &text) {
        Column column{numeric, {title}};
        std::transform(outcomes.begin(), outcomes.end(), std::back_inserter(column.cells), text);
        if (!std::all_of(column.cells.begin() + 1, column.cells.end(),
                         std::mem_fn(&std::string::empty))) {
            columns.push_back(std::move(column));
        }
    };
    const auto add_figure = [&](const char *title, double Result::*figure) {
        add(title, true,
            [=](const Outcome &row) { return figure_text(row.result.*figure, row.result.unit); });
    };
    const auto add_bound = [&](const char *title, double Target::*bound) {
        add(title, true, [=](const Outcome &row) {
            return bound_text(measured(row) ? row.target.*bound : 0, row.result.unit);
        });
    };
    add("Row", false, [](const Outcome &row) { return row.name; });
    add_figure("fastpick", &Result::ours);
    add_figure("Worst", &Result::worst);
    add_figure("Peer", &Result::theirs);
    add("Ratio", true, [](const Outcome &row) { return ratio_text(row.result.ratio()); });
    for (const BaselineName &name : baseline_names) {
        add(name.title, true,
            [&](const Outcome &row) { return ratio_text(row.result.ratio(name.baseline)); });
    }
    if (floors == Floors::Shown) {
        add_bound("Floor", &Target::floor);
        add_bound("Aim", &Target::aim);
        add("Meets", false, [](const Outcome &row) { return verdict_text(row.verdict); });
    }
    add("Against", false, [](const Outcome &row) { return row.result.peer; });
    // Why a row has no figure is in its line of progress, where it is printed as plain text.
    add("Note", false, [](const Outcome &row) {
        return measured(row) ? row.result.note : verdict_text(row.verdict);
    });
    return columns;
}

std::string figures_text(const Result &result) {
    std::string text = figure_text(result.ours, result.unit) + "  " + ratio_text(result.ratio());
    for (const BaselineName &name : baseline_names) {
        if (const double ratio = result.ratio(name.baseline); ratio > 0) {
            text += std::string("  ") + name.title + " " + ratio_text(ratio);
        }
    }
    return text;
}

} // namespace

void print_progress(const Outcome &outcome, bool answers_only) {
    const Result &result = outcome.result;
    std::string text = answers_only ? "answers agree" : figures_text(result);
    if (outcome.verdict == Verdict::Skipped || outcome.verdict == Verdict::Failed) {
        text = std::string(verdict_text(outcome.verdict)) + ": " + result.note;
    }
    std::fprintf(stderr, "%-40s ", outcome.name.c_str());
    text_print(stderr, text.c_str());
    std::fputc('\n', stderr);
}

std::string text_table(const std::vector<Outcome> &outcomes) {
    std::vector<std::string> lines(outcomes.size() + 1);
    for (const auto &[numeric, cells] : tabulate(outcomes, Floors::Shown)) {
        size_t width = 0;
        for (const std::string &cell : cells) {
            width = std::max(width, cell.size());
        }
        for (size_t i = 0; i < lines.size(); ++i) {
            const std::string padding(width - cells[i].size(), ' ');
            lines[i] += (numeric ? padding + cells[i] : cells[i] + padding) + "  ";
        }
    }
    std::string table;
    for (const std::string &line : lines) {
        table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return table;
}

std::string markdown_table(const std::vector<Outcome> &outcomes) {
    std::vector<Column> columns = tabulate(outcomes, Floors::Hidden);
    for (size_t i = 0; i < outcomes.size(); ++i) {
        columns[0].cells[i + 1] = "`" + outcomes[i].name + "`";
    }
    for (auto &[numeric, cells] : columns) {
        cells.insert(cells.begin() + 1, numeric ? "--:" : "---");
    }
    std::string table;
    for (size_t i = 0; i < outcomes.size() + 2; ++i) {
        for (const Column &column : columns) {
            table += "| " + column.cells[i] + " ";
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
