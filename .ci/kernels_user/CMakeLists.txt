# A user's project that needs Ordo::kokkos_kernels, from the checkout ORDO_SOURCE or an install.
cmake_minimum_required(VERSION 3.21)
project(KernelsUser LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

if(ORDO_SOURCE)
  add_subdirectory(${ORDO_SOURCE} ordo)
else()
  find_package(Ordo REQUIRED COMPONENTS kokkos_kernels)
endif()

add_executable(kernels_user kernels_user.cpp)
target_link_libraries(kernels_user PRIVATE Ordo::kokkos_kernels)
