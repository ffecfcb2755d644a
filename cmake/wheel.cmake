# The compiled part of a wheel: the extension, the command, and a copy of each shared library that
# they need beyond those that every system has.
set(programs onegin_python onegin_cli)
if(APPLE)
  set(origin @loader_path)
else()
  set(origin $ORIGIN)
  # The older kind of search path also serves the libraries that those copies need in turn.
  set_property(TARGET ${programs} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
endif()
set_target_properties(${programs} PROPERTIES INSTALL_RPATH ${origin}/lib)

install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET libraries
  LIBRARY DESTINATION onegin COMPONENT wheel
  RUNTIME DESTINATION onegin COMPONENT wheel)
install(RUNTIME_DEPENDENCY_SET libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc[+][+]|z)[.]so" "^/usr/lib/"
  LIBRARY DESTINATION onegin/lib COMPONENT wheel)
install(FILES _onegin_command.py DESTINATION . COMPONENT wheel)
