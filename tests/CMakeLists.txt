file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS cpp/*.cpp)
if(ONEGIN_ENGINE_ONLY)
  list(FILTER test_sources INCLUDE REGEX
    "/cpp/(support/reference|(parallel|inference|hard_cases|paths|emissions|profile)_test)")
endif()
add_executable(onegin_tests ${test_sources})
target_include_directories(onegin_tests PRIVATE cpp ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(onegin_tests PRIVATE ONEGIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(onegin_tests PRIVATE -O1)
target_link_libraries(onegin_tests PRIVATE
  onegin fmt::fmt nlohmann_json::nlohmann_json GTest::gtest_main)

include(GoogleTest)
gtest_discover_tests(onegin_tests DISCOVERY_MODE PRE_TEST)

# Built by scripts/fuzz, as it needs clang.
add_executable(onegin_fuzz EXCLUDE_FROM_ALL fuzz/main.cpp cpp/support/parsers.cpp)
target_include_directories(onegin_fuzz PRIVATE cpp)
target_link_libraries(onegin_fuzz PRIVATE onegin -fsanitize=fuzzer)
