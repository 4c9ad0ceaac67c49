fastpick_add_suite(test_camera SOURCES camera.c gizmo.c LIBRARIES fastpick_test_support)
