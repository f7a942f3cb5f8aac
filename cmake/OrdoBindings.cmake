# Ordo::c and Ordo::c_static, over the precompiled library, and Ordo::fortran over Ordo::c.

enable_language(C)

# ordo_add_c_warnings(target): as ordo_add_warnings, for C and Fortran.
function(ordo_add_c_warnings target)
  set(flags -Wall -Wextra -pedantic $<$<BOOL:${ORDO_WARNINGS_AS_ERRORS}>:-Werror>)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:C,GNU,Clang>:${flags}>"
                                           "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${flags}>")
endfunction()

add_library(ordo_c_objects OBJECT src/c/calls.cpp src/c/context.cpp src/c/kernels.cpp src/c/request.cpp)
target_link_libraries(ordo_c_objects PRIVATE ordo_precompiled)
target_include_directories(ordo_c_objects PRIVATE src/c src/precompiled)
set_target_properties(ordo_c_objects PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
ordo_add_warnings(ordo_c_objects)

# The precompiled library then has only the GPU's kernels, and C callers may bring host memory.
if(has_gpu)
  target_sources(ordo_c_objects PRIVATE src/c/host_moves.cpp)
  foreach(key uint32_t uint64_t float double)
    set(file ${PROJECT_BINARY_DIR}/c/host_${key}.cpp)
    file(CONFIGURE OUTPUT ${file} CONTENT [[
#include "host_sorts.hpp"
namespace ordo::c {
template Plan run_on_host<@key@, -1>(Operation, const Description&, Mode);
template Plan run_on_host<@key@, 0>(Operation, const Description&, Mode);
template Plan run_on_host<@key@, 4>(Operation, const Description&, Mode);
template Plan run_on_host<@key@, 8>(Operation, const Description&, Mode);
}
]] @ONLY)
    target_sources(ordo_c_objects PRIVATE ${file})
  endforeach()
endif()

add_library(ordo_c_static STATIC $<TARGET_OBJECTS:ordo_c_objects>)
add_library(Ordo::c_static ALIAS ordo_c_static)
target_link_libraries(ordo_c_static PUBLIC ordo_precompiled)
set_target_properties(ordo_c_static PROPERTIES EXPORT_NAME c_static)

# Its users need no Kokkos, so the installed target does not name what it was linked with.
add_library(ordo_c SHARED $<TARGET_OBJECTS:ordo_c_objects>)
add_library(Ordo::c ALIAS ordo_c)
target_link_libraries(ordo_c PRIVATE $<BUILD_INTERFACE:ordo_precompiled>)
target_include_directories(ordo_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
                                            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(
  ordo_c
  PROPERTIES EXPORT_NAME c
             VERSION ${PROJECT_VERSION}
             SOVERSION 1 # changes only if ordo.h breaks programs that were built with it
             INSTALL_RPATH $ORIGIN
             INSTALL_RPATH_USE_LINK_PATH ON)

# A shared Kokkos has variables in its headers, of which the program must have only one copy.
get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
set(kokkos_symbols "")
if(kokkos_type STREQUAL "SHARED_LIBRARY")
  set(kokkos_symbols [[extern "C++" { Kokkos::*; };]])
endif()
file(CONFIGURE OUTPUT c/exports.map CONTENT "{ global: ordo_*; @kokkos_symbols@ local: *; };\n" @ONLY)
target_link_options(ordo_c PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/c/exports.map)

if(ORDO_BUILD_FORTRAN)
  enable_language(Fortran)
  # The layout of an array's descriptor is the Fortran compiler's own, so the header must be too.
  find_path(ORDO_FORTRAN_BINDING_DIR ISO_Fortran_binding.h REQUIRED
            HINTS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES}
            PATH_SUFFIXES include flang)
  add_library(ordo_fortran STATIC src/fortran/ordo.f90 src/fortran/calls.c)
  add_library(Ordo::fortran ALIAS ordo_fortran)
  target_link_libraries(ordo_fortran PUBLIC ordo_c)
  target_compile_definitions(
    ordo_fortran PRIVATE $<$<COMPILE_LANGUAGE:C>:ORDO_BINDING="${ORDO_FORTRAN_BINDING_DIR}/ISO_Fortran_binding.h">)
  target_include_directories(
    ordo_fortran INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/fortran>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/ordo/fortran>)
  set_target_properties(ordo_fortran PROPERTIES EXPORT_NAME fortran POSITION_INDEPENDENT_CODE ON
                                                Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/fortran)
  ordo_add_c_warnings(ordo_fortran)
endif()
