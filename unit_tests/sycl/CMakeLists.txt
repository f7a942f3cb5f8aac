# ordo_sycl_tests: the GPU's kernels under a SYCL compiler and runtime, beside a Kokkos that has no
# SYCL. It is built only when named. With Kokkos's own SYCL, all the other programs run there.

set(support backend check fiber_device image keys main ragged reference scatter thresholds tool_events)
list(TRANSFORM support REPLACE ".+" "../support/\\0.cpp")
set(with_sycl on_queue.cpp queue_test.cpp ../support/backends.cpp)
add_executable(ordo_sycl_tests EXCLUDE_FROM_ALL ${with_sycl} unoptimised_test.cpp
               ../differential/differential_test.cpp ${support})
target_include_directories(ordo_sycl_tests PRIVATE ${PROJECT_SOURCE_DIR}/unit_tests)
target_link_libraries(ordo_sycl_tests PRIVATE Ordo::ordo GTest::gtest)
ordo_add_warnings(ordo_sycl_tests)
# The host's code is not optimised. A kernel is compiled for the device only when it is launched.
set_source_files_properties(${with_sycl} PROPERTIES COMPILE_OPTIONS "-fsycl;-DNDEBUG;-O1")
set_source_files_properties(unoptimised_test.cpp PROPERTIES COMPILE_OPTIONS "-fsycl;-DNDEBUG;-O0")
target_link_options(ordo_sycl_tests PRIVATE -fsycl -fsycl-device-code-split=per_kernel)
