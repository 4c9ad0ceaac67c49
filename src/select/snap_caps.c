#include "select/snap_caps.h"

#include "select/cap_faces.h"
#include "select/cap_round.h"
#include "select/cap_seams.h"

bool fpki_snap_offer_caps(fpki_snap_state *state, fpki_node_test *test) {
    fpki_cutting_planes planes;
    fpki_list_cutting_planes(state, &planes);
    state->has_met_shape |= planes.count > 0;
    state->is_short_edge = false;
    for (uint32_t i = 0; i < planes.count; i++) {
        state->cap_plane = planes.numbers[i];
        const fpki_section section = fpki_cutting_section(&planes, state->cap_plane);
        if (fpki_object_is_round(state->instance->object)) {
            fpki_snap_offer_round_outline(state, &planes, &section);
        } else {
            fpki_snap_offer_cut_faces(state, &planes, &section, test);
        }
        for (uint32_t other = 0; other < i; other++) {
            fpki_snap_offer_seams(state, &planes, planes.numbers[other], planes.numbers[i]);
        }
    }
    state->cap_plane = FPKI_NONE;
    return planes.count > 0;
}
