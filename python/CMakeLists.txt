file(GLOB binding_sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(onegin_python NB_STATIC NB_SUPPRESS_WARNINGS ${binding_sources})
target_link_libraries(onegin_python PRIVATE onegin fmt::fmt)
target_include_directories(onegin_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(onegin_python PRIVATE ONEGIN_VERSION="${PROJECT_VERSION}")

# The extension is built among links to the Python source, so that the package runs from the build
# folder and shows edits at once.
set(package ${CMAKE_CURRENT_BINARY_DIR}/onegin)
set_target_properties(onegin_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/onegin onegin/*)
list(REMOVE_ITEM entries __pycache__)
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/onegin/${entry} ${package}/${entry} SYMBOLIC)
endforeach()

if(SKBUILD)
  include(${PROJECT_SOURCE_DIR}/cmake/wheel.cmake)
endif()
