/* Searches a scene for the first obstacle that stops a moving probe. */
#ifndef FPK_SPATIAL_SWEEP_TRAVERSAL_H
#define FPK_SPATIAL_SWEEP_TRAVERSAL_H

#include "core/isa.h"
#include "spatial/probe.h"

/* The arguments have been checked, and *hit is a miss. */
typedef void fpki_sweep_kernel(const fpk_scene *scene, const fpk_query *query,
                               const fpki_probe *probe, vec3d motion, fpk_hit *hit);

fpki_sweep_kernel FPKI_EACH_ISA(fpki_sweep_scene);

#endif
