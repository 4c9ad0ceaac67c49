#include "harness/options.h"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace bench {
namespace {

double parse_seconds(const std::string &text) {
    char *end = nullptr;
    const double seconds = std::strtod(text.c_str(), &end);
    const bool valid = *end == '\0' && seconds >= 0 && seconds <= 3600;
    if (!valid) {
        throw std::invalid_argument("--seconds takes a number from 0 to 3600, not " + text);
    }
    return seconds;
}

} // namespace

void print_usage() {
    std::puts(R"(Usage: bench_pick [FLAGS]

Compares fastpick's answers with its peers', times both, and prints a table of ratios.

  --model FILE       profile this model instead of the built-in inputs
  --isa NAME         cap fastpick and Embree at sse2, avx2 or avx512
  --seconds N        keep starting rounds in each row for this long (default 0.3)
  --default-setup    race rays against Embree's default set-up alone
  --large            add the rows of 10M triangles and 10M objects (6 GB of memory)
  --quick            only compare answers, on small inputs
  --markdown FILE    also write the table as Markdown
  --plot FILE        also draw the main ratios, as SVG
  --require-floors   fail if a row is below its floor
  --help

Google Benchmark's flags work too, such as:

  --benchmark_filter=REGEX      run some rows, as in mesh/bunny/single_random
  --benchmark_list_tests        list the rows
  --benchmark_out=FILE          write every figure as JSON

Exit status: 0 on success, 1 if a row failed, 2 for a wrong command line.)");
}

Options parse_options(int argc, char **argv) {
    Options options;
    for (int i = 1; i < argc; ++i) {
        const std::string word = argv[i];
        const size_t equals = word.find('=');
        const std::string flag = word.substr(0, equals);
        const auto value = [&] {
            std::string text;
            if (equals != std::string::npos) {
                text = word.substr(equals + 1);
            } else if (i + 1 < argc) {
                text = argv[++i];
            }
            if (text.empty()) {
                throw std::invalid_argument(flag + " needs a value");
            }
            return text;
        };
        if (flag == "--isa") {
            options.isa = value();
        } else if (flag == "--model") {
            options.model = value();
        } else if (flag == "--markdown") {
            options.markdown = value();
        } else if (flag == "--plot") {
            options.plot = value();
        } else if (flag == "--seconds") {
            options.seconds = parse_seconds(value());
        } else if (word == "--quick") {
            options.quick = true;
        } else if (word == "--default-setup") {
            options.default_setup = true;
        } else if (word == "--large") {
            options.large = true;
        } else if (word == "--require-floors") {
            options.require_floors = true;
        } else {
            throw std::invalid_argument("unknown argument " + word + "; see --help");
        }
    }
    const bool wants_figures =
        options.require_floors || !options.markdown.empty() || !options.plot.empty();
    if (options.quick && wants_figures) {
        throw std::invalid_argument("--quick times nothing, so it has no table, plot or floors");
    }
    return options;
}

} // namespace bench
