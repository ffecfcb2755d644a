# Each dependency comes from the system when it is there, and otherwise from a pinned release.
include(FetchContent)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})

# FetchContent's own error would not say what to install, so the repository is asked first.
function(onegin_require_reachable name repository debian_packages)
  string(TOUPPER ${name} upper_name)
  if(FETCHCONTENT_SOURCE_DIR_${upper_name} OR ONEGIN_REACHED_${upper_name})
    return()
  endif()
  execute_process(COMMAND git ls-remote ${repository} HEAD
    TIMEOUT 30 RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    message(FATAL_ERROR
      "${name} is not installed, and git could not fetch it from ${repository}. "
      "On Debian or Ubuntu this installs all that onegin needs:\n"
      "  sudo apt-get install ${debian_packages}\n"
      "Elsewhere, install it and add its prefix to CMAKE_PREFIX_PATH.")
  endif()
  set(ONEGIN_REACHED_${upper_name} ON CACHE INTERNAL "")
endfunction()

# Provides TARGET. A fetched header-only library gives its HEADERS folder; any other is built with
# the OPTIONS given, and BUILT is its own name for the target.
function(onegin_dependency name)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "TARGET;GIT;TAG;HEADERS;BUILT" "FIND;OPTIONS")
  if(NOT TARGET ${the_TARGET})
    find_package(${name} ${the_FIND} QUIET)
  endif()
  if(TARGET ${the_TARGET})
    return()
  endif()

  file(STRINGS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/debian-packages.txt packages REGEX "-dev$")
  list(JOIN packages " " packages)
  onegin_require_reachable(${name} ${the_GIT} ${packages})
  message(STATUS "Fetching ${name} ${the_TAG}")
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(BUILD_SHARED_LIBS OFF)
  while(the_OPTIONS)
    list(POP_FRONT the_OPTIONS option value)
    set(${option} ${value} CACHE BOOL "")
  endwhile()
  if(the_HEADERS)
    set(skip_its_cmake SOURCE_SUBDIR none)
  endif()
  FetchContent_Declare(${name} GIT_REPOSITORY ${the_GIT} GIT_TAG ${the_TAG} GIT_SHALLOW ON
    ${skip_its_cmake})
  FetchContent_MakeAvailable(${name})

  if(NOT TARGET ${the_TARGET})
    add_library(${the_TARGET} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(${the_TARGET} INTERFACE ${the_BUILT})
  endif()
  if(the_HEADERS)
    FetchContent_GetProperties(${name} SOURCE_DIR source)
    target_include_directories(${the_TARGET} INTERFACE ${source}/${the_HEADERS})
  endif()
endfunction()

find_package(Threads REQUIRED)
onegin_dependency(hwy FIND 1.0.3 TARGET hwy::hwy BUILT hwy
  GIT https://github.com/google/highway.git TAG 1.2.0
  OPTIONS HWY_ENABLE_CONTRIB OFF HWY_ENABLE_EXAMPLES OFF HWY_ENABLE_TESTS OFF)
onegin_dependency(fmt FIND 9 TARGET fmt::fmt
  GIT https://github.com/fmtlib/fmt.git TAG 10.2.1
  OPTIONS FMT_INSTALL ON)
onegin_dependency(ZLIB TARGET ZLIB::ZLIB BUILT zlibstatic
  GIT https://github.com/madler/zlib.git TAG v1.3.1
  OPTIONS ZLIB_BUILD_EXAMPLES OFF)
onegin_dependency(SndFile TARGET SndFile::sndfile BUILT sndfile
  GIT https://github.com/libsndfile/libsndfile.git TAG 1.2.2
  OPTIONS BUILD_PROGRAMS OFF BUILD_EXAMPLES OFF BUILD_TESTING OFF ENABLE_CPACK OFF
    ENABLE_EXTERNAL_LIBS OFF ENABLE_MPEG OFF)
onegin_dependency(Eigen3 FIND NO_MODULE TARGET Eigen3::Eigen HEADERS .
  GIT https://gitlab.com/libeigen/eigen.git TAG 3.4.0)
onegin_dependency(nlohmann_json FIND 3.11 TARGET nlohmann_json::nlohmann_json HEADERS include
  GIT https://github.com/nlohmann/json.git TAG v3.11.3)

if(ONEGIN_BUILD_CLI)
  onegin_dependency(CLI11 FIND 2.1 TARGET CLI11::CLI11 HEADERS include
    GIT https://github.com/CLIUtils/CLI11.git TAG v2.4.2)
endif()

if(ONEGIN_BUILD_TESTS)
  onegin_dependency(GTest TARGET GTest::gtest_main
    GIT https://github.com/google/googletest.git TAG v1.15.2
    OPTIONS INSTALL_GTEST OFF)
endif()

if(ONEGIN_BUILD_PYTHON)
  # The extension is for the interpreter on the path, not for the newest one installed.
  find_program(Python_EXECUTABLE NAMES python3 python NO_CMAKE_SYSTEM_PATH)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind CONFIG QUIET)
  if(NOT nanobind_FOUND)
    message(FATAL_ERROR "nanobind is not installed:\n  ${Python_EXECUTABLE} -m pip install nanobind")
  endif()
endif()
