#include "harness/plot.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace bench {
namespace {

// In pixels.
constexpr double picture_width = 1560;
constexpr double header_height = 92;
constexpr double line_height = 16;
constexpr double panel_width = picture_width / 2;
constexpr double label_width = 225;
constexpr double axis_width = 190;

// Most ratios are small, so the axis ends here, and the few bars that go on are cut short.
constexpr double lowest_ratio = 0.25;
constexpr double highest_ratio = 16;

double axis_x(double ratio) {
    const double shown = std::clamp(ratio, lowest_ratio, highest_ratio);
    return label_width +
           axis_width * std::log(shown / lowest_ratio) / std::log(highest_ratio / lowest_ratio);
}

void draw_text(std::ostream &svg, double x, double y, const char *style, const std::string &text) {
    svg << "<text x='" << x << "' y='" << y << "' class='" << style << "'>";
    for (const char c : text) {
        if (c == '<' || c == '&') {
            svg << "&#" << static_cast<int>(c) << ';';
        } else {
            svg << c;
        }
    }
    svg << "</text>\n";
}

void draw_rect(std::ostream &svg, double x, double y, double width, double height,
               const char *color) {
    svg << "<rect x='" << x << "' y='" << y << "' width='" << width << "' height='" << height
        << "' fill='" << color << "'/>\n";
}

void draw_bar(std::ostream &svg, const Outcome &outcome, double y) {
    const double ratio = outcome.result.ratio();
    const double to_default = outcome.result.ratio(Baseline::Default);
    const double left = axis_x(std::min(ratio, 1.0));
    const double right = axis_x(std::max(ratio, 1.0));
    draw_text(svg, label_width - 8, y + 12, "end", outcome.name);
    draw_rect(svg, left, y + 3, right - left, 11, "#4f8fc9");
    if (to_default > 0) {
        draw_rect(svg, axis_x(to_default) - 1, y + 1, 2, 15, "#222");
    }
    const double end = std::max(right, axis_x(to_default));
    draw_text(svg, end + 5, y + 12, "figure", format_number(ratio) + "x vs " + outcome.result.peer);
}

void draw_axis(std::ostream &svg, double height) {
    for (int ratio = 1; ratio <= highest_ratio; ratio *= 2) {
        draw_rect(svg, axis_x(ratio) - 0.5, 0, 1, height, ratio == 1 ? "#888" : "#e2e2e2");
        draw_text(svg, axis_x(ratio), -6, "middle", std::to_string(ratio) + "x");
    }
}

std::vector<Outcome> rows_to_plot(std::vector<Outcome> rows) {
    std::erase_if(rows, [](const Outcome &row) {
        return row.result.unit != Unit::Seconds || row.result.ratio() <= 0;
    });
    const auto unbound = [](const Outcome &row) { return row.target.floor <= 0; };
    if (!std::all_of(rows.begin(), rows.end(), unbound)) {
        std::erase_if(rows, unbound);
    }
    return rows;
}

} // namespace

std::string plot_ratios(const std::vector<Outcome> &outcomes, const std::string &caption) {
    const std::vector<Outcome> rows = rows_to_plot(outcomes);
    const size_t per_panel = (rows.size() + 1) / 2;
    const double panel_height = static_cast<double>(per_panel) * line_height;
    const double height = header_height + panel_height + 16;

    std::ostringstream svg;
    svg.precision(5);
    svg << "<svg xmlns='http://www.w3.org/2000/svg' width='" << picture_width << "' height='"
        << height << "' viewBox='0 0 " << picture_width << ' ' << height << "'>\n"
        << "<style>text{font:12px sans-serif;fill:#222}.title{font-size:17px;font-weight:bold}"
           ".end{text-anchor:end}.middle{text-anchor:middle}.figure{font-size:11px}</style>\n";
    draw_rect(svg, 0, 0, picture_width, height, "#fff");
    draw_text(svg, 20, 26, "title", "How many times faster fastpick is than each row's peer");
    draw_text(svg, 20, 45, "plain", caption);
    draw_text(svg, 20, 61, "plain",
              "A black tick is the ratio to Embree's default set-up. Bars end at 0.25x and 16x.");
    for (size_t first = 0; first < rows.size(); first += per_panel) {
        svg << "<g transform='translate(" << (first == 0 ? 0 : panel_width) << ' ' << header_height
            << ")'>\n";
        draw_axis(svg, panel_height);
        for (size_t i = first; i < std::min(first + per_panel, rows.size()); ++i) {
            draw_bar(svg, rows[i], static_cast<double>(i - first) * line_height);
        }
        svg << "</g>\n";
    }
    svg << "</svg>\n";
    return svg.str();
}

} // namespace bench
