# Runs BENCH with its output in JSON, and checks the fields that docs/benchmark.md promises.
cmake_minimum_required(VERSION 3.21)

file(REMOVE ${JSON})
execute_process(COMMAND ${BENCH} --operations=argsort --shapes=5x40,stencil:40
                        --contenders=ordo:merge,copy
                        --benchmark_out=${JSON} COMMAND_ERROR_IS_FATAL ANY)
file(READ ${JSON} json)

function(expect pattern)
  string(JSON value GET "${json}" ${ARGN})
  if(NOT value MATCHES "${pattern}")
    message(FATAL_ERROR "${ARGN} is '${value}', which does not match '${pattern}'")
  endif()
endfunction()

expect("^1$" context ordo_bench_format)
expect("." context device)
expect("^custom/argsort/f32/5x40/random/right/ascending/ordo:merge/" benchmarks 0 name)
expect("^merge$" benchmarks 0 label)
expect("^us$" benchmarks 0 time_unit)
expect("^40" benchmarks 0 length)
expect("^200" benchmarks 0 keys)
expect("/copy/" benchmarks 1 name)
expect("^custom/argsort/u32/stencil:40/random/" benchmarks 2 name)
expect("^40" benchmarks 2 keys)
