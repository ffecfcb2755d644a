file(GLOB command_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
add_executable(onegin_cli ${command_sources})
set_target_properties(onegin_cli PROPERTIES OUTPUT_NAME onegin)
target_compile_definitions(onegin_cli PRIVATE ONEGIN_VERSION="${PROJECT_VERSION}")
# The library does the work; optimising CLI11 further would only slow the build.
target_compile_options(onegin_cli PRIVATE $<$<CONFIG:Release>:-O2>)
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
target_link_libraries(onegin_cli PRIVATE onegin CLI11::CLI11 fmt::fmt)
onegin_compile_by_folder(onegin_cli ${command_sources})
