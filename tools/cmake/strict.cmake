# The language level, the warnings and the runtime of every target in the project.
function(fastpick_strict target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${FASTPICK_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wvla
      "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
      $<$<BOOL:${FASTPICK_WERROR}>:-Werror>)
  endif()
  if(MINGW)
    # Its isfinite and isnan pass a double to a float function, in a branch that is never taken.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
    # Windows has no libgcc_s_seh-1.dll.
    target_link_options(${target} PRIVATE -static-libgcc)
  endif()
endfunction()
