# Asks CMake what is installed, for scripts/configure.sh. A project cannot change its compiler
# after it has found Kokkos, so the compiler that Kokkos needs is found out here first.
# Each answer is a file of its own under answers/ in the build folder.
cmake_minimum_required(VERSION 3.21)
project(OrdoProbe LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

function(answer name value)
  file(WRITE ${PROJECT_BINARY_DIR}/answers/${name} "${value}")
endfunction()

foreach(package GTest benchmark MPI)
  find_package(${package} QUIET)
  if(${package}_FOUND)
    answer(${package} found)
  endif()
endforeach()

if(ONLY_PREFIX)
  find_package(Kokkos CONFIG PATHS ${ONLY_PREFIX} NO_DEFAULT_PATH)
else()
  find_package(Kokkos CONFIG)
endif()
if(NOT Kokkos_DIR)
  return()
endif()
answer(kokkos_dir "${Kokkos_DIR}")

if(NOT Kokkos_FOUND OR NOT TARGET Kokkos::kokkos)
  answer(problem "its package does not provide Kokkos::kokkos. ${Kokkos_NOT_FOUND_MESSAGE}")
  return()
endif()
if(Kokkos_VERSION AND Kokkos_VERSION VERSION_LESS 3.4)
  answer(problem "it is version ${Kokkos_VERSION}, and Ordo needs 3.4 or later")
  return()
endif()

# Debian 12's libtrilinos-kokkos-dev fails this check.
set(core Kokkos::kokkos)
if(TARGET Kokkos::kokkoscore)
  set(core Kokkos::kokkoscore)
endif()
get_target_property(include_dirs ${core} INTERFACE_INCLUDE_DIRECTORIES)
find_file(core_header Kokkos_Core.hpp PATHS ${include_dirs} NO_DEFAULT_PATH)
if(include_dirs AND NOT core_header)
  answer(problem "its include folder, ${include_dirs}, has no Kokkos_Core.hpp")
  return()
endif()

if(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  # The install's own copy: the one that built Kokkos was in its source tree, which may be gone.
  find_program(compiler nvcc_wrapper HINTS ${Kokkos_DIR}/../../.. ${Kokkos_DIR}/../../../..
               PATH_SUFFIXES bin)
  answer(uses_nvcc yes)
elseif(Kokkos_CXX_COMPILER)
  cmake_path(GET Kokkos_CXX_COMPILER FILENAME name)
  cmake_path(GET Kokkos_CXX_COMPILER PARENT_PATH folder)
  find_program(compiler ${name} HINTS ${folder})
endif()
if(compiler)
  answer(compiler "${compiler}")
endif()
answer(summary "Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES})")
