/* Sets WM_STATE on each window that is mapped or unmapped, as a window manager would (ICCCM
 * 4.1.3.1). The virtual display has none, so Wine would wait two seconds to close each window. */
#ifndef FASTPICK_TESTS_VIEWER_WINDOW_STATES_H
#define FASTPICK_TESTS_VIEWER_WINDOW_STATES_H

void window_states_start(void);
/* Deals with the windows since the last call. Before the start it does nothing. */
void window_states_update(void);
void window_states_stop(void);

#endif
