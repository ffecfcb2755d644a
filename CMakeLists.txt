cmake_minimum_required(VERSION 3.24)
project(onegin VERSION 0.1.0 DESCRIPTION "Exact and fast hidden Markov models" LANGUAGES CXX)

option(ONEGIN_BUILD_CLI "Build the onegin command" ${PROJECT_IS_TOP_LEVEL})
option(ONEGIN_BUILD_TESTS "Build the C++ tests" OFF)
option(ONEGIN_BUILD_BENCHMARKS "Build the C++ benchmarks" OFF)
option(ONEGIN_BUILD_PYTHON "Build the Python extension" OFF)
option(ONEGIN_UNITY_BUILD "Compile each folder as one unit" ON)
option(ONEGIN_ENGINE_ONLY "Leave out training, applications and files, for quick sanitizer runs" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)
include(cmake/unity.cmake)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

file(GLOB_RECURSE onegin_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.cpp)
if(ONEGIN_ENGINE_ONLY)
  list(FILTER onegin_sources EXCLUDE REGEX "^src/(training|applications|io)/")
endif()
add_library(onegin STATIC ${onegin_sources})
add_library(onegin::onegin ALIAS onegin)
target_compile_features(onegin PUBLIC cxx_std_20)
target_include_directories(onegin
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE src)
# The kernels are vectorised and unrolled by hand; -O3 would only slow the build.
target_compile_options(onegin PRIVATE $<$<CONFIG:Release>:-O2> -fno-math-errno)
target_link_libraries(onegin PRIVATE
  hwy::hwy fmt::fmt ZLIB::ZLIB SndFile::sndfile Threads::Threads
  $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# A kernel's file includes itself once for each instruction set, so it stays alone.
list(FILTER onegin_sources EXCLUDE REGEX "^src/kernels/")
onegin_compile_by_folder(onegin ${onegin_sources})

if(ONEGIN_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(ONEGIN_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(ONEGIN_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(ONEGIN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
