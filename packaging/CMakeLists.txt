# What is installed, in three components: cli, window and library.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(BATCHSCOPE_REFERENCE_DIR ${PROJECT_BINARY_DIR}/reference)
add_subdirectory(reference)

# Beside the programs in the build tree too, where it finds batchscope-cli as it does when installed.
configure_file(batchscope-audit-slurm ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/batchscope-audit-slurm COPYONLY)

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/batchscope)
install(TARGETS batchscope-cli COMPONENT cli)
install(PROGRAMS batchscope-audit-slurm TYPE BIN COMPONENT cli)
install(FILES batchscope-audit-slurm.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT cli)
install(DIRECTORY ${BATCHSCOPE_REFERENCE_DIR}/cli/ TYPE DATA COMPONENT cli)
install(DIRECTORY ../docs DESTINATION ${doc_folder} COMPONENT cli)
install(FILES ../README.md ../CHANGELOG.md copyright DESTINATION ${doc_folder} COMPONENT cli)

if(BATCHSCOPE_GUI)
  set(share ${CMAKE_INSTALL_DATAROOTDIR})
  install(TARGETS batchscope COMPONENT window)
  install(DIRECTORY ${BATCHSCOPE_REFERENCE_DIR}/window/ TYPE DATA COMPONENT window)
  install(FILES desktop/${BATCHSCOPE_APP_ID}.desktop DESTINATION ${share}/applications COMPONENT window)
  install(FILES desktop/${BATCHSCOPE_APP_ID}.metainfo.xml DESTINATION ${share}/metainfo COMPONENT window)
  install(FILES desktop/mime-types.xml RENAME ${BATCHSCOPE_APP_ID}.xml
    DESTINATION ${share}/mime/packages COMPONENT window)
  install(FILES ../resources/icons/batchscope.svg RENAME ${BATCHSCOPE_APP_ID}.svg
    DESTINATION ${share}/icons/hicolor/scalable/apps COMPONENT window)
endif()

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Batchscope)
set(version_file ${CMAKE_CURRENT_BINARY_DIR}/BatchscopeConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY AnyNewerVersion)
install(TARGETS batchscope_library EXPORT Batchscope
  LIBRARY COMPONENT library
  FILE_SET HEADERS COMPONENT library)
install(EXPORT Batchscope NAMESPACE Batchscope:: FILE BatchscopeConfig.cmake
  DESTINATION ${cmake_folder} COMPONENT library)
install(FILES ${version_file} DESTINATION ${cmake_folder} COMPONENT library)

if(BATCHSCOPE_GUI)
  include(debian/Package.cmake)
endif()
