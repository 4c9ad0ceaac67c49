// Inline vector arithmetic: in float for the loops that are timed, in double for the reference.
#pragma once

#include <fastpick/types.h>

#include <cmath>

namespace bench {

template <typename Real> struct Vector {
    Real x, y, z;

    Vector(Real along_x, Real along_y, Real along_z) : x(along_x), y(along_y), z(along_z) {
    }
    explicit Vector(fpk_vec3 v) : x(v.x), y(v.y), z(v.z) {
    }

    Vector operator+(Vector v) const {
        return {x + v.x, y + v.y, z + v.z};
    }
    Vector operator-(Vector v) const {
        return {x - v.x, y - v.y, z - v.z};
    }
    Vector operator*(Real factor) const {
        return {x * factor, y * factor, z * factor};
    }
    [[nodiscard]] Vector times(Vector v) const {
        return {x * v.x, y * v.y, z * v.z};
    }
    [[nodiscard]] Real dot(Vector v) const {
        return x * v.x + y * v.y + z * v.z;
    }
    [[nodiscard]] Vector cross(Vector v) const {
        return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x};
    }
    [[nodiscard]] Real length() const {
        return std::sqrt(dot(*this));
    }
};

} // namespace bench
