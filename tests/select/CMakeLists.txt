fastpick_add_suite(test_select
  SOURCES facets.c judge_click.c judge_geometry.c judge_sight.c random.c trial.c
  LIBRARIES fastpick_test_support)
