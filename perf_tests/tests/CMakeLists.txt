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
add_test(NAME ordo_bench.json
         COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:ordo_bench>
                 -DJSON=${CMAKE_CURRENT_BINARY_DIR}/smoke.json -P ${CMAKE_CURRENT_SOURCE_DIR}/json_test.cmake)
# These enter thousands of tiny parallel regions, where threads that spin crawl on a busy machine.
set_tests_properties(ordo_bench.operations ordo_bench.distributions
                     PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

if(ORDO_BUILD_TESTS)
  add_executable(ordo_bench_tests check_test.cpp generate_test.cpp main.cpp npy_test.cpp
                                  options_test.cpp table_test.cpp)
  ordo_bench_settings(ordo_bench_tests)
  target_link_libraries(ordo_bench_tests PRIVATE ordo_bench_core GTest::gtest)
  add_test(NAME ordo_bench.parts COMMAND ordo_bench_tests)
endif()
