# Provides Kokkos::kokkos, from the parent project if it has one and from an install otherwise.

if(NOT TARGET Kokkos::kokkos)
  # No version is asked for, because some Kokkos packages accept only their own major version.
  find_package(Kokkos CONFIG)
  if(NOT Kokkos_FOUND)
    message(FATAL_ERROR "Ordo needs Kokkos 3.4 or later, and CMake found none. Pass "
                        "-DKokkos_ROOT=<install prefix>, or on Debian 12 run ./quickstart.sh demo, "
                        "which builds one.")
  endif()
endif()

if(Kokkos_VERSION AND Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Ordo needs Kokkos 3.4 or later, but ${Kokkos_DIR} is ${Kokkos_VERSION}.")
endif()
