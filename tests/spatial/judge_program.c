#include "judge_program.h"

#include "support/check.h"

/* A weighted least-squares problem, kept triangular by Givens rotations without square roots
 * (Gentleman 1973). Normal equations would square a condition that is already large. */
typedef struct least_squares {
    size_t size;
    real weights[PROGRAM_UNKNOWNS];
    real rows[PROGRAM_UNKNOWNS][PROGRAM_UNKNOWNS + 1];
} least_squares;

/* Asks that row . x = row[size]. It overwrites the row. */
static void add_equation(least_squares *system, real *row, real weight) {
    for (size_t i = 0; i < system->size && weight > 0; i++) {
        const real pivot = row[i];
        if (pivot == 0) {
            continue;
        }
        const real total = system->weights[i] + weight * pivot * pivot;
        const real inverse = 1 / total;
        const real cosine = system->weights[i] * inverse;
        const real sine = weight * pivot * inverse;
        system->weights[i] = total;
        weight *= cosine;
        for (size_t k = i + 1; k <= system->size; k++) {
            const real entry = row[k];
            row[k] -= pivot * system->rows[i][k];
            system->rows[i][k] = cosine * system->rows[i][k] + sine * entry;
        }
    }
}

/* Returns the solution's squared norm under the system, which is Newton's decrement squared. */
static real solve(const least_squares *system, real *solution) {
    real norm = 0;
    for (size_t i = system->size; i-- > 0;) {
        solution[i] = system->rows[i][system->size];
        norm += system->weights[i] * solution[i] * solution[i];
        for (size_t k = i + 1; k < system->size; k++) {
            solution[i] -= system->rows[i][k] * solution[k];
        }
    }
    return norm;
}

static vec3l combine_axes(const convex_program *program, vec3l sum, const real *x) {
    for (size_t i = 0; i < program->unknown_count; i++) {
        sum = vec3l_along(sum, program->axes[i], x[i]);
    }
    return sum;
}

/* Returns the constraint's value at the program's x. */
static real linearize(const convex_program *program, const constraint *bound, real *gradient) {
    real value = bound->constant;
    for (size_t i = 0; i < program->unknown_count; i++) {
        gradient[i] = bound->factors[i];
        value += gradient[i] * program->x[i];
    }
    for (size_t i = bound->first_of_ball; bound->ball && i < bound->first_of_ball + 3; i++) {
        gradient[i] -= 2 * program->x[i];
        value -= program->x[i] * program->x[i];
    }
    return value;
}

/* For weight * length^2 / 2 - the sum of the constraints' logarithms. */
static real newton_step(const convex_program *program, real weight, real *step) {
    const size_t size = program->unknown_count;
    least_squares system = {.size = size};
    for (size_t c = 0; c < program->constraint_count; c++) {
        const constraint *bound = &program->constraints[c];
        real row[PROGRAM_UNKNOWNS + 1];
        const real value = linearize(program, bound, row);
        for (size_t k = 0; bound->ball && k < 3; k++) {
            real curvature[PROGRAM_UNKNOWNS + 1] = {0};
            curvature[bound->first_of_ball + k] = 1;
            add_equation(&system, curvature, 2 / value);
        }
        row[size] = value;
        add_equation(&system, row, 1 / (value * value));
    }
    const vec3l target = vec3l_scale(combine_axes(program, program->origin, program->x), -1);
    real rows[3][PROGRAM_UNKNOWNS + 1];
    for (size_t i = 0; i <= size; i++) {
        const vec3l column = i < size ? program->axes[i] : target;
        rows[0][i] = column.x;
        rows[1][i] = column.y;
        rows[2][i] = column.z;
    }
    for (size_t k = 0; k < 3; k++) {
        add_equation(&system, rows[k], weight);
    }
    return solve(&system, step);
}

/* The largest of 1, 1/2, 1/4... of the step that stays inside and does not pass the minimum. */
static real step_fraction(const convex_program *program, real weight, const real *step) {
    struct {
        real value, slope, curvature;
    } along[PROGRAM_CONSTRAINTS];
    for (size_t c = 0; c < program->constraint_count; c++) {
        const constraint *bound = &program->constraints[c];
        real gradient[PROGRAM_UNKNOWNS];
        along[c].value = linearize(program, bound, gradient);
        along[c].slope = along[c].curvature = 0;
        for (size_t i = 0; i < program->unknown_count; i++) {
            along[c].slope += gradient[i] * step[i];
        }
        for (size_t i = bound->first_of_ball; bound->ball && i < bound->first_of_ball + 3; i++) {
            along[c].curvature += step[i] * step[i];
        }
    }
    const vec3l start = combine_axes(program, program->origin, program->x);
    const vec3l change = combine_axes(program, (vec3l){0, 0, 0}, step);
    real fraction = 1;
    for (int halving = 0; halving < 200; halving++) {
        real slope = weight * vec3l_dot(vec3l_along(start, change, fraction), change);
        for (size_t c = 0; c < program->constraint_count; c++) {
            const real bend = fraction * along[c].curvature;
            const real value = along[c].value + fraction * (along[c].slope - bend);
            if (value <= 0) {
                slope = 1;
                break;
            }
            slope -= (along[c].slope - 2 * bend) / value;
        }
        if (slope <= 0) {
            return fraction;
        }
        fraction /= 2;
    }
    fail("the distance judge found no step");
}

/* Goes on until the decrement is below a half, and then takes one whole step. */
static void center(convex_program *program, real weight) {
    for (int round = 0; round < 2000; round++) {
        real step[PROGRAM_UNKNOWNS];
        const bool centered = newton_step(program, weight, step) < 0.25L;
        const real fraction = centered ? 1 : step_fraction(program, weight, step);
        for (size_t i = 0; i < program->unknown_count; i++) {
            program->x[i] += fraction * step[i];
        }
        if (centered) {
            return;
        }
    }
    fail("the distance judge did not converge");
}

real program_minimize(convex_program *program, real tolerance, real enough, real limit) {
    real upper = vec3l_length(combine_axes(program, program->origin, program->x));
    real lower = 0;
    /* On the central path, length^2 / 2 is within constraints / weight of its least. This is
     * twice that and more, since `center` only comes near the path. */
    const real gap_times_weight = 4 * (real)(program->constraint_count + 1);
    real weight = upper > 0 ? gap_times_weight / (upper * upper) : 0;
    while (upper - lower > tolerance && upper >= enough && lower <= limit) {
        center(program, weight);
        upper = vec3l_length(combine_axes(program, program->origin, program->x));
        lower = sqrtl(fmaxl(0, upper * upper - gap_times_weight / weight));
        weight *= 24;
    }
    return upper;
}
