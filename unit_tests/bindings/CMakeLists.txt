# The tests of the C library and the Fortran module. This is also a project of its own, without C++,
# for an installed Ordo.
cmake_minimum_required(VERSION 3.21)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(OrdoBindingsTests LANGUAGES C Fortran)
  find_package(Ordo REQUIRED COMPONENTS c fortran)
  enable_testing()
else()
  ordo_add_test_program(ordo_c_beside_kokkos SOURCES beside_kokkos_test.cpp)
  target_link_libraries(ordo_c_beside_kokkos PRIVATE Ordo::c_static)
endif()

add_executable(ordo_c_test c_test.c)
set_target_properties(ordo_c_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(ordo_c_test PRIVATE Ordo::c)
add_test(NAME ordo_c_test COMMAND ordo_c_test)

if(TARGET Ordo::fortran)
  add_executable(ordo_fortran_test fortran_test.f90)
  target_link_libraries(ordo_fortran_test PRIVATE Ordo::fortran)
  add_test(NAME ordo_fortran_test COMMAND ordo_fortran_test)
  add_test(NAME ordo_fortran_test.without_stat COMMAND ordo_fortran_test without_stat)
  set_tests_properties(ordo_fortran_test.without_stat
                       PROPERTIES PASS_REGULAR_EXPRESSION "indices is 2 long, but keys is 3 long"
                                  FAIL_REGULAR_EXPRESSION "went on")
endif()
