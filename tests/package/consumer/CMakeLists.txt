# A separate project that uses onegin: from a git URL if one is given, and otherwise as installed.
cmake_minimum_required(VERSION 3.24)
project(consumer LANGUAGES CXX)

set(PROGRAM main.cpp CACHE STRING "The source file to build")

if(ONEGIN_URL)
  include(FetchContent)
  # The folders lie as in a checkout, so that a compiler cache recognises the library's objects.
  set(checkout ${PROJECT_BINARY_DIR}/onegin)
  FetchContent_Declare(onegin GIT_REPOSITORY ${ONEGIN_URL} GIT_TAG main
    SOURCE_DIR ${checkout} BINARY_DIR ${checkout}/build
    PATCH_COMMAND ${CMAKE_COMMAND} -E make_directory build)
  FetchContent_MakeAvailable(onegin)
else()
  find_package(onegin 0.1 REQUIRED)
endif()

add_executable(program ${PROGRAM})
target_link_libraries(program PRIVATE onegin::onegin)
