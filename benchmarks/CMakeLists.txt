onegin_dependency(benchmark TARGET benchmark::benchmark_main
  GIT https://github.com/google/benchmark.git TAG v1.9.1
  OPTIONS BENCHMARK_ENABLE_TESTING OFF BENCHMARK_ENABLE_INSTALL OFF)

file(GLOB benchmark_sources CONFIGURE_DEPENDS *_benchmark.cpp)
add_executable(onegin_benchmarks ${benchmark_sources})
target_link_libraries(onegin_benchmarks PRIVATE onegin benchmark::benchmark_main)

add_executable(search_quality search_quality.cpp)
target_link_libraries(search_quality PRIVATE onegin)
