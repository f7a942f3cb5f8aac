cmake_minimum_required(VERSION 3.21)
project(SampleCalls LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

add_subdirectory(../.. ordo)
add_executable(sample_calls sample_calls.cpp)
target_link_libraries(sample_calls PRIVATE Ordo::ordo)
ordo_add_warnings(sample_calls)
