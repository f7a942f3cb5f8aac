# Provides Ordo::mpi if there is an MPI. Ordo's build and its installed package both read this file,
# after they have made Ordo::ordo.

if(NOT TARGET Ordo::mpi)
  find_package(MPI QUIET COMPONENTS CXX)
  if(TARGET MPI::MPI_CXX)
    add_library(Ordo::mpi INTERFACE IMPORTED)
    target_link_libraries(Ordo::mpi INTERFACE Ordo::ordo MPI::MPI_CXX)
  endif()
endif()
