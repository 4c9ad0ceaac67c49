# Finds a header-only library: fastpick_find_headers(FASTPICK_STB_DIR stb/stb_image.h dir) sets
# `dir` to the folder to include, or to a false value. The first argument is the cache entry with
# which a user names another copy.
function(fastpick_find_headers cache_entry header result)
  string(REGEX REPLACE "/.*" "" library "${header}") # its top folder, or the header itself
  find_path(${cache_entry} ${header}
    PATHS /usr/local/include /usr/include
    DOC "The folder that holds ${header}"
    CMAKE_FIND_ROOT_PATH_BOTH)
  set(folder "${${cache_entry}}")

  # A cross compiler can share the host's copy, but must not see the host's libc beside it.
  if(folder AND CMAKE_CROSSCOMPILING)
    set(links "${PROJECT_BINARY_DIR}/host-headers")
    file(MAKE_DIRECTORY "${links}")
    if(CMAKE_HOST_WIN32)
      file(COPY "${folder}/${library}" DESTINATION "${links}")
    else()
      file(CREATE_LINK "${folder}/${library}" "${links}/${library}" SYMBOLIC)
    endif()
    set(folder "${links}")
  endif()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()
