# `cpack` in the build folder makes a Debian package of all that is installed, and of the manual.
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The onegin developers")
set(CPACK_PACKAGE_DESCRIPTION
  "A command and a C++ library that evaluate, decode and train Markov chains and HMMs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only programs that link the library need these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libhwy-dev, libsndfile1-dev, zlib1g-dev")
include(CPack)
