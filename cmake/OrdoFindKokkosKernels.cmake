# Provides Ordo::kokkos_kernels if there is a Kokkos Kernels: the parent project's, or an install.
# Ordo's build and its installed package both read this file, after they have made Ordo::ordo.

if(TARGET Ordo::kokkos_kernels)
  return()
endif()

# Kernels is built for one Kokkos install. So it is sought where the user points and beside that
# Kokkos, but not in the system's folders, and not at all for a Kokkos that the parent builds.
get_target_property(ordo_kokkos_is_installed Kokkos::kokkos IMPORTED)
if(ordo_kokkos_is_installed AND NOT TARGET Kokkos::kokkoskernels
   AND NOT TARGET KokkosKernels::all_libs)
  find_package(KokkosKernels CONFIG QUIET HINTS "${Kokkos_DIR}/.." NO_SYSTEM_ENVIRONMENT_PATH
               NO_CMAKE_PACKAGE_REGISTRY NO_CMAKE_SYSTEM_PATH)
endif()
unset(ordo_kokkos_is_installed)

# The second name is the one that Trilinos gives it.
foreach(ordo_kernels Kokkos::kokkoskernels KokkosKernels::all_libs)
  if(TARGET ${ordo_kernels})
    add_library(Ordo::kokkos_kernels INTERFACE IMPORTED)
    target_link_libraries(Ordo::kokkos_kernels INTERFACE Ordo::ordo ${ordo_kernels})
    break()
  endif()
endforeach()
