# The installed library. The engine, the kernels and the CUDA runtime are inside it, and hidden.
add_library(batchscope_library SHARED)
batchscope_add_folders(batchscope_library .)
add_library(Batchscope::engine ALIAS batchscope_library)
batchscope_configure_library_part(batchscope_library views)
target_link_libraries(batchscope_library PRIVATE batchscope_engine)
target_compile_features(batchscope_library PUBLIC cxx_std_20)
target_sources(batchscope_library PUBLIC
  FILE_SET HEADERS BASE_DIRS ../include FILES ../include/batchscope/batchscope.h)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(batchscope_library PRIVATE LINKER:--version-script=${exports})
set_target_properties(batchscope_library PROPERTIES
  OUTPUT_NAME batchscope
  EXPORT_NAME engine
  LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION}
  # The promise is to sources. A release may add members to the structs.
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
