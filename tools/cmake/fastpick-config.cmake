# Read by find_package(fastpick). It defines the target fastpick::fastpick.
include(CMakeFindDependencyMacro)
if(NOT WIN32)
  find_dependency(Threads)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/fastpick-targets.cmake)
