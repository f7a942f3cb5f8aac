# The build options. Under add_subdirectory all are off by default.

# An option for a part that needs `package`. It is on by default only where that package is
# installed; turning it on without the package is an error, so a requested part is never dropped.
macro(ordo_option_with_package option description package debian_package)
  if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED ${option})
    find_package(${package} QUIET)
    if(${package}_FOUND)
      option(${option} "${description}" ON)
    else()
      message(STATUS "Ordo: ${option} is OFF, because ${package} was not found")
    endif()
  endif()
  option(${option} "${description}" OFF)

  if(${option})
    find_package(${package} QUIET)
    if(NOT ${package}_FOUND)
      message(FATAL_ERROR "${option} is ON, but CMake did not find ${package}. Install it (Debian: "
                          "${debian_package}), pass -D${package}_ROOT=<install prefix>, or pass "
                          "-D${option}=OFF.")
    endif()
  endif()
endmacro()

ordo_option_with_package(ORDO_BUILD_TESTS "Build the unit tests" GTest libgtest-dev)
ordo_option_with_package(ORDO_BUILD_BENCHMARKS "Build ordo_bench" benchmark libbenchmark-dev)
option(ORDO_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(ORDO_BUILD_PRECOMPILED "Build the library Ordo::precompiled" OFF)
option(ORDO_BUILD_C "Build the C libraries, and the precompiled one that they need" OFF)
option(ORDO_BUILD_FORTRAN "Build the Fortran module, and the C libraries that it needs" OFF)
if(ORDO_BUILD_FORTRAN)
  set(ORDO_BUILD_C ON)
endif()
if(ORDO_BUILD_C)
  set(ORDO_BUILD_PRECOMPILED ON)
endif()
option(ORDO_WARNINGS_AS_ERRORS "Fail on a warning in Ordo's tests, benchmarks or examples" OFF)
option(ORDO_NATIVE "Build Ordo's library and programs for this processor" OFF)
option(ORDO_ENABLE_MPI "Provide Ordo::mpi, and build its tests, benchmark and example" OFF)
