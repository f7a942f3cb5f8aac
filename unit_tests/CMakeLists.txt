# The harness in support/, and the programs that use it. README.md says how to run parts of them.

function(ordo_test_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_link_libraries(${target} PRIVATE GTest::gtest)
  ordo_add_warnings(${target})
endfunction()

# Every kernel, compiled once. The longest files come first, and fast_math.cpp last, so that the
# linker keeps the usual build of any function that it shares with the others.
set(instances default_f32 default_32 default_64 default_8 default_16 default_f64
              default_compared default_segments_f32 default_segments_64 default_segments_keys host fast_math)
if(NOT has_gpu)
  list(PREPEND instances fiber_f32 fiber_32 fiber_64 fiber_segments fiber_8)
endif()
list(TRANSFORM instances REPLACE ".+" "support/instances/\\0.cpp")
ordo_test_objects(ordo_test_instances ${instances})
target_link_libraries(ordo_test_instances PRIVATE ${ordo_library})
set(fast_math -ffast-math)
if(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  list(APPEND fast_math --use_fast_math)
endif()
set_source_files_properties(support/instances/fast_math.cpp PROPERTIES COMPILE_OPTIONS "${fast_math}")

# Full optimisation more than doubles a file's compile time, so only the common keys on the default
# device get it. The benchmark checks the optimised kernels too.
if(NOT has_gpu AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  list(FILTER instances EXCLUDE REGEX "/(default_(f32|32|segments_f32)|fast_math)[.]")
  set_source_files_properties(${instances} PROPERTIES COMPILE_OPTIONS -Og)
endif()

# The files that include no Kokkos, which nvcc need not see.
set(erased_tests
    api/arrays/calls_test.cpp
    api/arrays/faults_test.cpp
    api/rows/distributions_test.cpp
    api/rows/every_kernel_test.cpp
    api/rows/faults_test.cpp
    api/rows/layouts_test.cpp
    api/rows/lengths_test.cpp
    api/rows/long_rows_test.cpp
    api/rows/policies_test.cpp
    api/rows/real_data_test.cpp
    api/rows/types_test.cpp
    api/scatter_test.cpp
    api/segments/errors_test.cpp
    api/segments/faults_test.cpp
    api/segments/lengths_test.cpp
    api/segments/offsets_test.cpp
    differential/differential_test.cpp
    engine/capture_test.cpp
    engine/conventions_test.cpp
    engine/errors_test.cpp
    engine/workspace_test.cpp
    host/sequences_test.cpp
    kernels/lsd_radix/sort_test.cpp
    kernels/sample_sort/copies_test.cpp
    kernels/sample_sort/group_test.cpp
    kernels/sample_sort/overflow_test.cpp
    kernels/sample_sort/rank_merge_test.cpp
    plan/plan_test.cpp)
set(npy_reader ${PROJECT_SOURCE_DIR}/perf_tests/keys/npy.cpp
               ${PROJECT_SOURCE_DIR}/perf_tests/keys/npy_header.cpp)
ordo_test_objects(ordo_test_erased ${erased_tests})
ordo_test_objects(
  ordo_test_support
  ${npy_reader}
  support/backend.cpp
  support/check.cpp
  support/image.cpp
  support/keys.cpp
  support/ragged.cpp
  support/reference.cpp
  support/run.cpp
  support/scatter.cpp
  support/thresholds.cpp)
set(erased_select_tests api/top_k/real_data_test.cpp kernels/select/cases.cpp)
ordo_test_objects(ordo_select_erased ${erased_select_tests})
set(no_optimisation -O0)
if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper")
  set(no_optimisation -Xcompiler -O0) # the wrapper complains of a second -O
endif()
foreach(target ordo_test_erased ordo_test_support ordo_select_erased)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/perf_tests)
  if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper")
    target_compile_options(${target} PRIVATE --host-only)
  endif()
endforeach()

# The files that include Kokkos but compile no sort. The pieces of kernels are tested on the host.
set(typed_tests api/arrays/huge_test.cpp api/rows/huge_test.cpp api/views_test.cpp
                engine/pool_test.cpp engine/resources_test.cpp plan/tuning_test.cpp)
set(typed_support support/backends.cpp)
if(NOT has_gpu)
  list(APPEND typed_tests backend/fiber_device_test.cpp host/callers_test.cpp
       host/workers_test.cpp plan/host_test.cpp
       keys/codec_test.cpp layout/overlap_test.cpp tile/merge_path_test.cpp mpi/merge_test.cpp
       kernels/sample_sort/sample_test.cpp kernels/segmented/rounds_test.cpp tile/collectives_test.cpp
       kernels/lsd_radix/pass_test.cpp tile/network_test.cpp tile/odd_even_ring_test.cpp)
  list(APPEND typed_support support/fiber_device.cpp)
endif()
ordo_test_objects(ordo_test_typed ${typed_tests})
target_link_libraries(ordo_test_typed PRIVATE ${ordo_library})
ordo_test_objects(ordo_test_backends ${typed_support})
target_link_libraries(ordo_test_backends PRIVATE ${ordo_library})
set(harness $<TARGET_OBJECTS:ordo_test_support> $<TARGET_OBJECTS:ordo_test_backends>)

add_library(ordo_test_main STATIC support/main.cpp support/tool_events.cpp)
target_include_directories(ordo_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ordo_test_main PUBLIC Ordo::ordo GTest::gtest)
ordo_add_warnings(ordo_test_main)

# The work is in the support files and the kernels, and optimising assertions takes long.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set(unoptimised ${erased_tests} ${erased_select_tests} ${npy_reader})
  if(NOT has_gpu)
    list(APPEND unoptimised ${typed_tests})
  endif()
  set_source_files_properties(${unoptimised} PROPERTIES COMPILE_OPTIONS "${no_optimisation}")
endif()

add_executable(
  ordo_tests
  $<TARGET_OBJECTS:ordo_test_erased>
  $<TARGET_OBJECTS:ordo_test_support>
  $<TARGET_OBJECTS:ordo_test_typed>
  $<TARGET_OBJECTS:ordo_test_backends>
  $<TARGET_OBJECTS:ordo_test_instances>)
target_link_libraries(ordo_tests PRIVATE ${ordo_library} ordo_test_main)

# ordo_add_test(name filter [VARIABLE=value...]). Threads that spin would starve each other on a
# machine with fewer cores.
function(ordo_add_test name filter)
  add_test(NAME ordo_tests.${name} COMMAND ordo_tests --gtest_filter=${filter})
  set(environment OMP_WAIT_POLICY=passive OMP_PROC_BIND=false ${ARGN})
  set_tests_properties(ordo_tests.${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endfunction()

if(has_gpu)
  set(backends default graph host)
else()
  set(backends default fiber32 fiber64)
  if("OPENMP" IN_LIST Kokkos_DEVICES AND "SERIAL" IN_LIST Kokkos_DEVICES)
    list(APPEND backends host)
  endif()
endif()
ordo_add_test(parts "-*/*:OutOfMemory.*")
ordo_add_test(out_of_memory "OutOfMemory.*")
set_tests_properties(ordo_tests.out_of_memory PROPERTIES RUN_SERIAL ON) # it fills a GPU
ordo_add_test(empty_filter "NoSuchSuite.*")
set_tests_properties(ordo_tests.empty_filter PROPERTIES WILL_FAIL ON)
foreach(backend IN LISTS backends)
  ordo_add_test(${backend} "*/${backend}")
endforeach()

if("OPENMP" IN_LIST Kokkos_DEVICES AND NOT has_gpu)
  set(shared_work Differential.* EveryKernel.* Host* Overflow.* RealData.*)
  list(TRANSFORM shared_work APPEND /default)
  list(JOIN shared_work : shared_work)
  foreach(threads 1 2 7 64)
    ordo_add_test(threads${threads} ${shared_work} OMP_NUM_THREADS=${threads})
  endforeach()
endif()

# The vector kernels are a program of their own, so that they can be built twice: for this processor,
# and for one that has no intrinsics.
function(ordo_add_vector_tests target)
  add_executable(${target} host/vectors_test.cpp)
  target_link_libraries(${target} PRIVATE Ordo::ordo GTest::gtest_main)
  target_compile_options(${target} PRIVATE -Og -Wno-psabi ${ARGN})
  ordo_add_warnings(${target})
  add_test(NAME ${target} COMMAND ${target})
endfunction()

if(NOT has_gpu AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  ordo_add_vector_tests(ordo_vector_tests)
  if(ORDO_NATIVE AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    ordo_add_vector_tests(ordo_generic_vector_tests -march=x86-64)
  endif()
endif()

# ordo_add_test_program(target SOURCES file... [ENVIRONMENT VARIABLE=value...]), for tests whose
# kernels are not those of ordo_tests. The linker keeps one build of a kernel that two files share,
# so they would take the place of its optimised ones.
function(ordo_add_test_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;ENVIRONMENT")
  add_executable(${target} ${arg_SOURCES} ${harness})
  target_link_libraries(${target} PRIVATE ${ordo_library} ordo_test_main)
  ordo_add_warnings(${target})
  add_test(NAME ${target} COMMAND ${target})
  set(environment OMP_WAIT_POLICY=passive OMP_PROC_BIND=false ${arg_ENVIRONMENT})
  set_tests_properties(${target} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endfunction()

set(order_tests kernels/compare/comparator_test.cpp engine/projected_test.cpp keys/compound_test.cpp
                engine/axis_test.cpp keys/half_test.cpp)
ordo_add_test_program(ordo_order_tests SOURCES ${order_tests})
if(NOT has_gpu)
  target_sources(ordo_order_tests PRIVATE kernels/compare/hazards_test.cpp)
endif()

set(select_tests support/instances/top.cpp api/top_k/calls_test.cpp engine/top_k_pieces_test.cpp
                 kernels/select/threshold_test.cpp kernels/select/top_k_test.cpp)
ordo_add_test_program(ordo_select_tests SOURCES ${select_tests} $<TARGET_OBJECTS:ordo_select_erased>)

set(host_tests host/moves_test.cpp host/orders_test.cpp host/shared_quicksort_test.cpp)
if(NOT has_gpu)
  ordo_add_test_program(ordo_host_tests SOURCES ${host_tests} ENVIRONMENT OMP_NUM_THREADS=1)
  foreach(threads 2 7 64)
    add_test(NAME ordo_host_tests.threads${threads} COMMAND ordo_host_tests)
    set_tests_properties(
      ordo_host_tests.threads${threads}
      PROPERTIES ENVIRONMENT "OMP_WAIT_POLICY=passive;OMP_PROC_BIND=false;OMP_NUM_THREADS=${threads}")
  endforeach()
endif()

# Two threads, so that a host team can have more than one.
set(moving_tests kernels/bins/bins_test.cpp kernels/permute/permute_test.cpp
                 kernels/permute/gather_test.cpp kernels/permute/invert_test.cpp
                 api/index_base_test.cpp api/into_test.cpp)
ordo_add_test_program(ordo_around_tests SOURCES ${moving_tests} team/sort_test.cpp
                      ENVIRONMENT OMP_NUM_THREADS=2)

set(sorted_tests sorted/runs_test.cpp sorted/merge_test.cpp sorted/top_k_segments_test.cpp
                 serial/serial_test.cpp team/thread_sort_test.cpp api/kokkos_sort_test.cpp)
ordo_add_test_program(ordo_sorted_tests SOURCES ${sorted_tests} ENVIRONMENT OMP_NUM_THREADS=3)
if(NOT has_gpu)
  add_test(NAME ordo_sorted_tests.threads1 COMMAND ordo_sorted_tests --gtest_filter=*/default)
  set_tests_properties(ordo_sorted_tests.threads1 PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)
endif()

# Their inputs are small, and optimising the kernels of each type on three devices takes long.
if(NOT has_gpu AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set_source_files_properties(${order_tests} ${select_tests} ${moving_tests} ${sorted_tests}
                              PROPERTIES COMPILE_OPTIONS -O0)
  set_source_files_properties(kernels/compare/hazards_test.cpp ${host_tests} PROPERTIES COMPILE_OPTIONS -O1)
  set_source_files_properties(team/sort_test.cpp PROPERTIES COMPILE_OPTIONS -Og)
endif()

if(NOT has_gpu)
  add_subdirectory(differential)
  add_subdirectory(devices)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM")
    add_subdirectory(sycl)
  endif()
endif()
add_subdirectory(programs)
if(ORDO_ENABLE_MPI)
  add_subdirectory(mpi)
endif()

# ordo_add_compile_failure(test target source only). With `only`, no other error is allowed.
function(ordo_add_compile_failure test target source only)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${target} PRIVATE Ordo::ordo)
  add_test(
    NAME ${test}
    COMMAND
      ${CMAKE_COMMAND} -DBUILD=${CMAKE_BINARY_DIR} -DTARGET=${target} -DONLY=${only}
      -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${source} -P
      ${CMAKE_CURRENT_SOURCE_DIR}/compile_fail/expect_sentences.cmake)
  set_tests_properties(${test} PROPERTIES RESOURCE_LOCK build_tree)
endfunction()

ordo_add_compile_failure(ordo_tests.wrong_types ordo_wrong_types compile_fail/wrong_types.cpp ON)
ordo_add_compile_failure(ordo_around_tests.wrong_types ordo_around_wrong_types compile_fail/team.cpp OFF)
