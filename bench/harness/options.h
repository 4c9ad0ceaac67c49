// The command line.
#pragma once

#include <string>

namespace bench {

struct Options {
    std::string isa;      // caps both libraries; empty leaves each its best
    std::string model;    // the user's own, instead of the built-in inputs
    std::string markdown; // where to write the table
    std::string plot;     // where to write the SVG
    double seconds = 0.3; // of rounds in each row, after which no more begin
    bool quick = false;   // small inputs, answers only
    bool large = false;   // adds the rows of 10M triangles and objects
    bool require_floors = false;
    bool default_setup = false; // ray rows leave out Embree's other set-ups
};

void print_usage();

// Reads what Google Benchmark has left. Throws std::invalid_argument.
Options parse_options(int argc, char **argv);

} // namespace bench
