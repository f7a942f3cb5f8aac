# Tiny shapes, one of them a single row. No test asserts a time: the exit status tells of outputs.
set(tiny_shapes --shapes=1x1,37x9,3x300,1x2500)
add_test(NAME ordo_bench.operations
         COMMAND ordo_bench ${tiny_shapes} --operations=sort,argsort,by_key --keys=f32,f64,u32,u64
                 --layouts=right,left --directions=ascending,descending)
add_test(
  NAME ordo_bench.distributions
  COMMAND
    ordo_bench ${tiny_shapes} --keys=f32,u64 --contenders=ordo,ordo:merge:scratch=0,ordo:radix,rivals
    --distributions=masked,bfloat16,softmax,equal,distinct16,zipf,sorted,reversed,outlier,morton)
add_test(NAME ordo_bench.scatter
         COMMAND ordo_bench --operations=scatter --shapes=1x1,1x300,1x20000
                 --distributions=indices,equal,zipf --contenders=ordo,ordo:merge,copy,rivals)
add_test(NAME ordo_bench.key_bits
         COMMAND ordo_bench --shapes=3x300,1x20000,power:3000 --keys=u32 --distributions=bits16
                 --contenders=ordo:key_bits=16)
add_test(NAME ordo_bench.ragged
         COMMAND ordo_bench --shapes=stencil:1,stencil:500,power:10000
                 --operations=sort,argsort,by_key --distributions=indices,softmax,outlier
                 --directions=ascending,descending)
add_test(NAME ordo_bench.matrix
         COMMAND ordo_bench --distributions=${CMAKE_CURRENT_SOURCE_DIR}/arrow.mtx
                 --shapes=matrix:13,matrix:1000 --operations=sort,by_key)
add_test(NAME ordo_bench.top_k
         COMMAND ordo_bench --operations=top1,top9 --shapes=37x9,3x300,1x20000 --keys=f32,u32
                 --distributions=random,distinct16 --layouts=right,left
                 --directions=ascending,descending)
add_test(NAME ordo_bench.comparator_and_team
         COMMAND ordo_bench ${tiny_shapes} --operations=sort --directions=ascending,descending
                 --contenders=ordo:comparator,ordo:team,ordo:team:scratch=0)
add_test(NAME ordo_bench.particles
         COMMAND ordo_bench --operations=bin --shapes=1x3000 --distributions=random,masked,drifted
                 --contenders=ordo,ordo:gather,rivals)
add_test(NAME ordo_bench.host
         COMMAND ordo_bench --shapes=37x9,1x70000,mesh:3000 --operations=sort,by_key --keys=u32
                 --distributions=nearly_sorted --contenders=ordo:threads=1,copy:threads=1,rivals)
add_test(NAME ordo_bench.plain COMMAND ordo_bench --suite=plain --shapes=1x1,1x2001)
add_test(NAME ordo_bench.calls COMMAND ordo_bench --suite=calls --shapes=1x1,1x70001)
if(NOT has_calls)
  set_tests_properties(ordo_bench.calls PROPERTIES PASS_REGULAR_EXPRESSION "needs a build for CUDA")
endif()
add_test(NAME ordo_bench.json
         COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:ordo_bench>
                 -DJSON=${CMAKE_CURRENT_BINARY_DIR}/smoke.json -P ${CMAKE_CURRENT_SOURCE_DIR}/json_test.cmake)
add_test(NAME ordo_bench.tune COMMAND ordo_bench --tune=measured.tuning)
add_test(NAME ordo_bench.tuned COMMAND ordo_bench --shapes=3x300,1x200000 --progress
                                       --contenders=ordo:tuning=measured.tuning)
set_tests_properties(ordo_bench.tune PROPERTIES FIXTURES_SETUP tuning)
set_tests_properties(ordo_bench.tuned PROPERTIES FIXTURES_REQUIRED tuning)
if(ORDO_ENABLE_MPI)
  ordo_add_mpi_test(ordo_bench.mpi 3 ordo_bench --mpi --shapes=1x1,1x5000 --keys=f32,u64
                    --distributions=random,distinct16 --directions=descending)
endif()
# These enter thousands of tiny parallel regions, where threads that spin crawl on a busy machine.
set_tests_properties(
  ordo_bench.operations ordo_bench.distributions ordo_bench.scatter ordo_bench.key_bits
  ordo_bench.ragged ordo_bench.matrix ordo_bench.top_k ordo_bench.comparator_and_team
  ordo_bench.particles ordo_bench.host ordo_bench.plain
  PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

find_package(GTest QUIET)
if(TARGET GTest::gtest)
  add_executable(
    ordo_bench_tests check_test.cpp generate_test.cpp main.cpp matrix_market_test.cpp npy_test.cpp
                     options_test.cpp plain_test.cpp segments_test.cpp table_test.cpp)
  set_source_files_properties(
    options_test.cpp PROPERTIES COMPILE_DEFINITIONS
                                ORDO_BENCH_MATRIX="${CMAKE_CURRENT_SOURCE_DIR}/arrow.mtx")
  ordo_bench_settings(ordo_bench_tests)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT "CUDA" IN_LIST Kokkos_DEVICES)
    target_compile_options(ordo_bench_tests PRIVATE -O0) # optimising assertions takes long
  endif()
  target_link_libraries(ordo_bench_tests PRIVATE ordo_bench_core GTest::gtest)
  add_test(NAME ordo_bench.parts COMMAND ordo_bench_tests)
endif()
