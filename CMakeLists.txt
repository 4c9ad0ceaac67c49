cmake_minimum_required(VERSION 3.21)
project(fastpick VERSION 1.0.0 LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(FASTPICK_BUILD_CLI "Build the fastpick command" ${PROJECT_IS_TOP_LEVEL})
option(FASTPICK_BUILD_VIEWER "Build the viewer" ${PROJECT_IS_TOP_LEVEL})
option(FASTPICK_BUILD_BENCH "Build bench_pick" ${PROJECT_IS_TOP_LEVEL})
option(FASTPICK_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FASTPICK_WERROR "Treat warnings as errors" OFF)

include(tools/cmake/strict.cmake)
add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL)
  enable_testing()
  foreach(part tools/support tools/model tools/cli tools/viewer bench tests)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
      add_subdirectory(${part})
    endif()
  endforeach()
endif()
