include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(hwy)
find_dependency(fmt)
find_dependency(ZLIB)

include(${CMAKE_CURRENT_LIST_DIR}/onegin-targets.cmake)
