/* The distance between two convex sets (Gilbert, Johnson and Keerthi 1988), and the time at which
 * one that moves first touches the other (van den Bergen 2004). Both are in double, depend on
 * their arguments alone, and end within a fixed number of steps. */
#ifndef FPK_GEOMETRY_GJK_H
#define FPK_GEOMETRY_GJK_H

#include "geometry/convex_set.h"

typedef struct fpki_separation {
    double distance;  /* exactly 0 if they touch or overlap */
    vec3d on_a, on_b; /* then both are one point that the sets share */
    vec3d normal;     /* from b to a, of unit length; zero if the cores touch */
} fpki_separation;

/* Returns false, and may stop early, if the sets are more than max_distance apart. */
bool fpki_gjk_distance(const fpki_convex_set *a, const fpki_convex_set *b, double max_distance,
                       fpki_separation *separation);

/* The moving set is displaced by offset + t * motion, for t from 0 to t_max. */
typedef struct fpki_linear_path {
    vec3d offset, motion;
    double t_max;
    double margin; /* they touch at this distance; if negative, it is taken from their radii */
} fpki_linear_path;

typedef struct fpki_contact {
    double t;     /* never after the true time; 0 if they start in touch */
    vec3d point;  /* on the fixed set */
    vec3d normal; /* at the moving set, of unit length; zero if the cores start in touch */
} fpki_contact;

/* Returns whether the sets touch on the way. */
bool fpki_gjk_cast(const fpki_convex_set *moving, const fpki_linear_path *path,
                   const fpki_convex_set *fixed, fpki_contact *contact);

#endif
