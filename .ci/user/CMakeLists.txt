# A user's project. It takes Ordo from the checkout ORDO_SOURCE, from the git URL ORDO_URL, or else
# from an install.
cmake_minimum_required(VERSION 3.21)
project(User LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

if(ORDO_SOURCE)
  add_subdirectory(${ORDO_SOURCE} ordo)
elseif(ORDO_URL)
  include(FetchContent)
  FetchContent_Declare(Ordo GIT_REPOSITORY ${ORDO_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Ordo)
else()
  find_package(Ordo 0.1 REQUIRED)
endif()

if(ORDO_BUILD_TESTS OR ORDO_BUILD_BENCHMARKS OR ORDO_BUILD_EXAMPLES)
  message(FATAL_ERROR "Ordo builds its own programs inside a project that did not ask for them")
endif()
foreach(property INTERFACE_COMPILE_OPTIONS INTERFACE_LINK_OPTIONS)
  get_target_property(flags Ordo::ordo ${property})
  if(flags)
    message(FATAL_ERROR "Ordo::ordo forces flags on its users: ${flags}")
  endif()
endforeach()

add_executable(user user.cpp)
target_link_libraries(user PRIVATE Ordo::ordo)
