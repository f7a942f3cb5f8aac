cmake_minimum_required(VERSION 3.21)
file(STRINGS src/ordo/version.hpp ordo_version REGEX "^#define ORDO_VERSION_")
list(TRANSFORM ordo_version REPLACE "[^0-9]" "")
list(JOIN ordo_version . ordo_version)
project(
  Ordo
  VERSION ${ordo_version}
  DESCRIPTION "Stable sorts for Kokkos Views"
  LANGUAGES CXX)

# Kokkos is built without compiler extensions, and warns about a project that leaves them on.
if(NOT DEFINED CMAKE_CXX_EXTENSIONS)
  set(CMAKE_CXX_EXTENSIONS OFF)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/OrdoFindKokkos.cmake)
set(has_gpu OFF)
if(Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  set(has_gpu ON)
endif()

include(cmake/OrdoOptions.cmake)
include(cmake/OrdoNative.cmake)
include(cmake/OrdoWarnings.cmake)

add_library(ordo INTERFACE)
add_library(Ordo::ordo ALIAS ordo)
target_include_directories(ordo INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(ordo INTERFACE cxx_std_17)
target_link_libraries(ordo INTERFACE Kokkos::kokkos ${CMAKE_DL_LIBS})

# What Ordo's own programs link, unless they are to test the headers alone.
set(ordo_library Ordo::ordo)
if(ORDO_BUILD_PRECOMPILED)
  include(cmake/OrdoPrecompiled.cmake)
  set(ordo_library Ordo::precompiled)
endif()

if(ORDO_BUILD_C)
  include(cmake/OrdoBindings.cmake)
endif()

include(cmake/OrdoFindKokkosKernels.cmake)
if(TARGET Ordo::kokkos_kernels)
  set_target_properties(Ordo::kokkos_kernels PROPERTIES IMPORTED_GLOBAL ON) # for a parent project
else()
  message(STATUS "Ordo: Ordo::kokkos_kernels is left out, because Kokkos Kernels was not found")
endif()

if(ORDO_ENABLE_MPI)
  include(cmake/OrdoFindMpi.cmake)
  if(NOT TARGET Ordo::mpi)
    message(FATAL_ERROR "ORDO_ENABLE_MPI is ON, but CMake did not find MPI. Install it (Debian: "
                        "libopenmpi-dev and openmpi-bin), pass -DMPI_HOME=<install prefix>, or pass "
                        "-DORDO_ENABLE_MPI=OFF.")
  endif()
  set_target_properties(Ordo::mpi PROPERTIES IMPORTED_GLOBAL ON)
  include(examples/MpiTest.cmake)
endif()

include(cmake/OrdoInstall.cmake)

if(ORDO_BUILD_TESTS OR ORDO_BUILD_BENCHMARKS OR ORDO_BUILD_EXAMPLES)
  enable_testing()
endif()
if(ORDO_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(ORDO_BUILD_TESTS)
  add_subdirectory(unit_tests)
  if(TARGET Ordo::kokkos_kernels)
    add_subdirectory(unit_tests/crs)
  endif()
  if(ORDO_BUILD_C)
    add_subdirectory(unit_tests/bindings)
  endif()
endif()
if(ORDO_BUILD_BENCHMARKS)
  add_subdirectory(perf_tests)
endif()
