find_package(benchmark 1.7 REQUIRED)

function(ordo_bench_settings target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/perf_tests)
  target_compile_features(${target} PRIVATE cxx_std_17)
  # Kokkos's flags tell nvcc which GPU to compile for, so even plain C++ files get them.
  target_link_libraries(${target} PUBLIC Kokkos::kokkos)
  ordo_add_warnings(${target})
endfunction()

# Only ordo_bench_ordo can see Ordo's headers, so the check is independent of what it checks, and a
# change to Ordo recompiles no rival.
add_library(
  ordo_bench_core STATIC
  cases/contender.cpp
  cases/host_suites.cpp
  cases/options.cpp
  cases/problem.cpp
  cases/real_data.cpp
  cases/segments.cpp
  cases/suites.cpp
  device/device.cpp
  device/stream.cpp
  keys/generate.cpp
  keys/key_file.cpp
  keys/matrix_market.cpp
  keys/npy.cpp
  keys/npy_header.cpp
  plain/inputs.cpp
  plain/race.cpp
  report/race_table.cpp
  report/table.cpp
  run/check.cpp)
ordo_bench_settings(ordo_bench_core)

add_library(
  ordo_bench_rivals OBJECT
  contenders/kokkos_sort.cpp
  contenders/parallel_mode.cpp
  contenders/shell_sort.cpp
  contenders/sort_team.cpp
  contenders/std_sort.cpp
  plain/parallel_mode.cpp)
ordo_bench_settings(ordo_bench_rivals)
if(NOT has_gpu)
  find_package(hwy CONFIG QUIET)
endif()
if("HIP" IN_LIST Kokkos_DEVICES)
  find_package(rocprim CONFIG QUIET)
endif()
if("SYCL" IN_LIST Kokkos_DEVICES)
  find_package(oneDPL CONFIG QUIET)
endif()
if(TARGET oneDPL)
  target_sources(ordo_bench_rivals PRIVATE contenders/onedpl.cpp)
  target_link_libraries(ordo_bench_rivals PRIVATE oneDPL)
endif()
if(TARGET roc::rocprim)
  target_sources(ordo_bench_rivals PRIVATE contenders/rocprim.cpp)
  target_link_libraries(ordo_bench_rivals PRIVATE roc::rocprim)
endif()
if(TARGET hwy::hwy_contrib)
  target_sources(ordo_bench_rivals PRIVATE contenders/vqsort.cpp)
  target_link_libraries(ordo_bench_rivals PRIVATE hwy::hwy_contrib hwy::hwy)
endif()
if("CUDA" IN_LIST Kokkos_DEVICES)
  target_sources(
    ordo_bench_rivals
    PRIVATE contenders/cub/calls.cpp
            contenders/cub/merge_sort.cpp
            contenders/cub/packed.cpp
            contenders/cub/particles.cpp
            contenders/cub/radix_sort.cpp
            contenders/cub/ragged.cpp
            contenders/cub/segmented_radix_sort.cpp
            contenders/cub/segmented_sort.cpp
            contenders/cub/top_k.cpp)
endif()
if(TARGET Ordo::kokkos_kernels)
  # Kokkos Kernels itself, under whichever name it has, without Ordo's headers.
  get_target_property(kernels Ordo::kokkos_kernels INTERFACE_LINK_LIBRARIES)
  list(REMOVE_ITEM kernels Ordo::ordo)
  target_sources(ordo_bench_rivals PRIVATE contenders/kokkos_kernels.cpp)
  target_link_libraries(ordo_bench_rivals PRIVATE ${kernels})
endif()

add_library(
  ordo_bench_ordo OBJECT
  contenders/ordo/comparator.cpp
  contenders/ordo/f32.cpp
  contenders/ordo/f64.cpp
  contenders/ordo/segments.cpp
  contenders/ordo/team.cpp
  contenders/ordo/u32.cpp
  contenders/ordo/u64.cpp
  plain/comparators.cpp
  plain/moves.cpp
  plain/segments.cpp
  plain/serial.cpp
  plain/sorted.cpp
  plain/top_k.cpp
  run/tune.cpp)
ordo_bench_settings(ordo_bench_ordo)
target_link_libraries(ordo_bench_ordo PRIVATE ${ordo_library})
target_compile_definitions(ordo_bench_ordo PUBLIC ORDO_BENCH_HAS_MPI=$<BOOL:${ORDO_ENABLE_MPI}>)
if(ORDO_ENABLE_MPI)
  target_sources(ordo_bench_ordo PRIVATE run/ranks.cpp)
  target_link_libraries(ordo_bench_ordo PRIVATE Ordo::mpi benchmark::benchmark)
endif()

add_executable(ordo_bench main.cpp contenders/registry.cpp plain/cases.cpp plain/suite.cpp
                          run/measure.cpp run/races.cpp run/runner.cpp)
ordo_bench_settings(ordo_bench)
target_link_libraries(ordo_bench PRIVATE ordo_bench_ordo ordo_bench_rivals ordo_bench_core
                                         benchmark::benchmark)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS
                                                ORDO_BENCH_ORDO_VERSION="${PROJECT_VERSION}")
set_property(
  SOURCE contenders/registry.cpp
  PROPERTY COMPILE_DEFINITIONS
           ORDO_BENCH_HAS_KOKKOS_KERNELS=$<TARGET_EXISTS:Ordo::kokkos_kernels>
           ORDO_BENCH_HAS_ONEDPL=$<TARGET_EXISTS:oneDPL>
           ORDO_BENCH_HAS_ROCPRIM=$<TARGET_EXISTS:roc::rocprim>
           ORDO_BENCH_HAS_VQSORT=$<TARGET_EXISTS:hwy::hwy_contrib>)

# The suite calls needs cub::DeviceMerge.
set(has_calls OFF)
if("CUDA" IN_LIST Kokkos_DEVICES)
  find_package(CUDAToolkit QUIET)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    set(has_calls ON)
    target_sources(ordo_bench_rivals PRIVATE contenders/cub/ids.cpp contenders/cub/sorted.cpp)
    target_sources(ordo_bench_ordo PRIVATE calls/ids.cpp calls/segments.cpp calls/sorted.cpp)
    target_sources(ordo_bench PRIVATE calls/inputs.cpp calls/particles.cpp calls/race.cpp
                                      calls/suite.cpp)
  endif()
endif()
set_property(SOURCE main.cpp APPEND PROPERTY COMPILE_DEFINITIONS
                                             ORDO_BENCH_HAS_CALLS=$<BOOL:${has_calls}>)

add_subdirectory(tests)
