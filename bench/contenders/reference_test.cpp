// Comparison must reject wrong answers, or comparing them would prove nothing.
#include "contenders/reference.h"

#include <cstdio>

namespace {

using bench::Answer;

struct Case {
    const char *name;
    float x; // of a ray that goes down from (x, 0.25, 2)
    Answer ours;
    Answer theirs;
    int repeats;
    bool accepted;
};

// Triangle 0 is at t = 1, and its long edge is at x = 0.75. Triangle 1 is a copy of it, and
// triangle 2 is a larger one at t = 2.
bench::World layers() {
    const bench::Mesh mesh{{{0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {0, 0, 0}, {4, 0, 0}, {0, 4, 0}},
                           {0, 1, 2, 0, 1, 2, 3, 4, 5}};
    return {.meshes = {mesh}};
}

bool is_accepted(const Case &test) {
    const bench::World world = layers();
    bench::Comparison comparison(bench::reference_for(world));
    try {
        for (int i = 0; i < test.repeats; ++i) {
            comparison.add({{test.x, 0.25F, 2}, 0, {0, 0, -1}, INFINITY}, test.ours, test.theirs);
        }
        static_cast<void>(comparison.conclude());
        return true;
    } catch (const std::runtime_error &) {
        return false;
    }
}

} // namespace

int main() {
    const Answer front{1, 0, 0}, twin{1, 0, 1}, back{2, 0, 2}, miss{};
    const float just_inside = std::nextafter(0.75F, 0.0F);
    const float just_outside = std::nextafter(0.75F, 1.0F);
    int failures = 0;
    for (const Case &test : {
             Case{"the same hit", 0.25F, front, front, 1, true},
             Case{"a tie", 0.25F, front, twin, 100, true},
             Case{"the peer leaks at an edge", just_inside, front, back, 1, true},
             Case{"the peer overshoots an edge", just_outside, back, front, 1, true},
             Case{"the peer leaks all the time", just_inside, front, back, 100, false},
             Case{"fastpick leaks at an edge", just_inside, back, front, 1, false},
             Case{"fastpick overshoots an edge", just_outside, front, back, 1, false},
             Case{"fastpick misses", 0.25F, miss, front, 1, false},
             Case{"fastpick takes the farther hit", 0.25F, back, front, 1, false},
             Case{"the peer misses", 0.25F, front, miss, 1, false},
             Case{"a wrong distance", 0.25F, {1.001F, 0, 0}, front, 1, false},
             Case{"a wrong triangle", 0.25F, {1, 0, 2}, front, 1, false},
             Case{"a triangle that the ray passes by", 1.5F, front, back, 1, false},
             Case{"a triangle that does not exist", 0.25F, {1, 0, 3}, front, 1, false},
         }) {
        if (is_accepted(test) != test.accepted) {
            std::printf("wrongly %s: %s\n", test.accepted ? "refused" : "accepted", test.name);
            ++failures;
        }
    }
    return failures == 0 ? 0 : 1;
}
