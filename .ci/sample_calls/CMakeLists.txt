# A user's project that takes Ordo in with add_subdirectory.
cmake_minimum_required(VERSION 3.21)
project(SampleCalls LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

add_subdirectory(../.. ordo)

if(ORDO_BUILD_TESTS OR ORDO_BUILD_BENCHMARKS OR ORDO_BUILD_EXAMPLES)
  message(FATAL_ERROR "Ordo builds its own programs inside a project that did not ask for them")
endif()
foreach(property INTERFACE_COMPILE_OPTIONS INTERFACE_LINK_OPTIONS)
  get_target_property(flags Ordo::ordo ${property})
  if(flags)
    message(FATAL_ERROR "Ordo::ordo forces flags on its users: ${flags}")
  endif()
endforeach()

add_executable(sample_calls sample_calls.cpp)
target_link_libraries(sample_calls PRIVATE Ordo::ordo)
ordo_add_warnings(sample_calls)
