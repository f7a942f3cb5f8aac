# ordo_add_warnings(target): the warnings for Ordo's own programs. Users of Ordo::ordo get none.
# An installed Kokkos is an imported target, so its headers are system headers and stay quiet.

function(ordo_add_warnings target)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
    return()
  endif()
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wsign-compare -Wtype-limits
                                           -Wnon-virtual-dtor -Woverloaded-virtual)

  # CMake identifies nvcc_wrapper as its host compiler, so only Kokkos can tell that nvcc runs.
  if(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    if(ORDO_WARNINGS_AS_ERRORS)
      # Without the first of these, a call to a host function from a kernel is only a warning.
      target_compile_options(${target} PRIVATE "SHELL:--Werror all-warnings" -Werror)
    endif()
  else()
    # The host code that nvcc generates is itself not pedantic.
    target_compile_options(${target} PRIVATE -Wpedantic)
    if(ORDO_WARNINGS_AS_ERRORS)
      target_compile_options(${target} PRIVATE -Werror)
    endif()
  endif()
endfunction()
