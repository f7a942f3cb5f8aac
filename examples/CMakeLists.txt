# Builds as a part of Ordo, or alone against an installed Ordo:
#   cmake -S examples -B build-examples -DOrdo_ROOT=<install prefix>
cmake_minimum_required(VERSION 3.21)
project(OrdoExamples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_EXTENSIONS OFF)
  find_package(Ordo 0.1 REQUIRED OPTIONAL_COMPONENTS kokkos_kernels)
  enable_testing()
endif()

function(ordo_add_example example library)
  add_executable(ordo_${example} ${example}.cpp)
  target_link_libraries(ordo_${example} PRIVATE ${library})
  if(NOT PROJECT_IS_TOP_LEVEL)
    ordo_add_warnings(ordo_${example})
  endif()
  add_test(NAME examples.${example} COMMAND ordo_${example})
endfunction()

foreach(example first_sort demo morton_order top_k_sampling nearest_neighbours cell_sort)
  ordo_add_example(${example} Ordo::ordo)
endforeach()
if(TARGET Ordo::kokkos_kernels)
  ordo_add_example(crs_matrix Ordo::kokkos_kernels)
endif()
