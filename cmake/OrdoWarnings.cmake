# ordo_add_warnings(target): the warnings for Ordo's own programs. Users of Ordo::ordo get none.
# An installed Kokkos is an imported target, so its headers are system headers and stay quiet.

function(ordo_add_warnings target)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
    return()
  endif()
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wsign-compare -Wtype-limits
                                           -Wnon-virtual-dtor -Woverloaded-virtual)

  # CMake identifies nvcc_wrapper as its host compiler, so only Kokkos can tell that nvcc runs.
  # nvcc's own warnings matter most: a call to a host function from a kernel is one of them.
  if(NOT Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    target_compile_options(${target} PRIVATE -Wpedantic) # nvcc's generated host code fails it
    set(as_errors -Werror)
  elseif(Kokkos_VERSION VERSION_LESS 4)
    # This nvcc_wrapper would hand --Werror to the host compiler.
    set(as_errors "SHELL:-Xcudafe --promote_warnings" -Werror)
  else()
    set(as_errors "SHELL:--Werror all-warnings" -Werror)
  endif()
  if(ORDO_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE ${as_errors})
  endif()
endfunction()
