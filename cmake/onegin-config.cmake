include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(hwy)
find_dependency(fmt)
find_dependency(ZLIB)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
find_dependency(SndFile)

include(${CMAKE_CURRENT_LIST_DIR}/onegin-targets.cmake)
