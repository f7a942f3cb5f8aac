# Installs the headers, any library, and the package that find_package(Ordo) reads.

include(CMakePackageConfigHelpers)

set(ordo_package_dir ${CMAKE_INSTALL_DATADIR}/cmake/Ordo)

# What tells one build of Kokkos from another. OrdoConfig.cmake works it out in the same way.
set(ordo_kokkos_build "${Kokkos_VERSION} ${Kokkos_DEVICES} ${Kokkos_ARCH} ${Kokkos_OPTIONS}")

configure_package_config_file(
  ${CMAKE_CURRENT_LIST_DIR}/OrdoConfig.cmake.in ${PROJECT_BINARY_DIR}/package/OrdoConfig.cmake
  INSTALL_DESTINATION ${ordo_package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/OrdoConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/ordo DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ordo EXPORT OrdoTargets)
install(EXPORT OrdoTargets NAMESPACE Ordo:: DESTINATION ${ordo_package_dir})
if(ORDO_BUILD_PRECOMPILED)
  install(TARGETS ordo_precompiled EXPORT OrdoPrecompiledTargets)
  install(EXPORT OrdoPrecompiledTargets NAMESPACE Ordo:: DESTINATION ${ordo_package_dir})
endif()

# ordo_install_pkg_config(name description libraries requires include_folder)
function(ordo_install_pkg_config name description libraries requires include_folder)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
             OUTPUT_VARIABLE from_libraries)
  file(CONFIGURE OUTPUT package/${name}.pc CONTENT [[
libdir=${pcfiledir}/..
includedir=${libdir}/@from_libraries@

Name: @name@
Description: @description@
Version: @PROJECT_VERSION@
Requires: @requires@
Libs: -L${libdir} @libraries@
Cflags: -I${includedir}@include_folder@
]] @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

if(ORDO_BUILD_C)
  install(TARGETS ordo_c EXPORT OrdoBindingsTargets)
  install(TARGETS ordo_c_static EXPORT OrdoPrecompiledTargets)
  install(EXPORT OrdoBindingsTargets NAMESPACE Ordo:: DESTINATION ${ordo_package_dir})
  ordo_install_pkg_config(ordo "Stable sorts on GPUs and CPUs, for C" -lordo_c "" "")
endif()
if(ORDO_BUILD_FORTRAN)
  install(TARGETS ordo_fortran EXPORT OrdoBindingsTargets)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/fortran DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ordo)
  ordo_install_pkg_config(ordo-fortran "Stable sorts on GPUs and CPUs, for Fortran" -lordo_fortran ordo
                          /ordo/fortran)
endif()
install(FILES ${PROJECT_BINARY_DIR}/package/OrdoConfig.cmake
              ${PROJECT_BINARY_DIR}/package/OrdoConfigVersion.cmake
              ${CMAKE_CURRENT_LIST_DIR}/OrdoFindKokkosKernels.cmake
              ${CMAKE_CURRENT_LIST_DIR}/OrdoFindMpi.cmake
        DESTINATION ${ordo_package_dir})
