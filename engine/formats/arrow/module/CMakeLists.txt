# The module that opens Arrow and Parquet files. It lies in lib/batchscope with Arrow's two libraries,
# where the programs look for it when they first need it.

set(BATCHSCOPE_ARROW_DIR ${PROJECT_SOURCE_DIR}/build/arrow/pyarrow CACHE PATH
  "The folder pyarrow of Arrow's wheel, which tools/fetch-arrow unpacks")
set(libraries libarrow.so.2700 libparquet.so.2700)

if(NOT EXISTS ${BATCHSCOPE_ARROW_DIR}/libparquet.so.2700)
  message(STATUS "Batchscope: without Arrow and Parquet, since tools/fetch-arrow has not been run")
  return()
endif()

set(folder ${PROJECT_BINARY_DIR}/lib/batchscope)
file(MAKE_DIRECTORY ${folder})
foreach(library IN LISTS libraries)
  file(CREATE_LINK ${BATCHSCOPE_ARROW_DIR}/${library} ${folder}/${library} COPY_ON_ERROR)
endforeach()
list(TRANSFORM libraries PREPEND ${folder}/)

add_library(batchscope_arrow MODULE)
batchscope_add_folders(batchscope_arrow .)
batchscope_configure_library_part(batchscope_arrow views)
target_include_directories(batchscope_arrow SYSTEM PRIVATE ${BATCHSCOPE_ARROW_DIR}/include)
target_link_libraries(batchscope_arrow PRIVATE ${libraries})
target_link_options(batchscope_arrow PRIVATE LINKER:-z,relro,-z,now)
set_target_properties(batchscope_arrow PROPERTIES
  PREFIX ""
  OUTPUT_NAME batchscope-arrow
  LIBRARY_OUTPUT_DIRECTORY ${folder}
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH $ORIGIN)
add_dependencies(batchscope_engine batchscope_arrow)

install(TARGETS batchscope_arrow DESTINATION lib/batchscope COMPONENT cli)
install(FILES ${libraries} DESTINATION lib/batchscope COMPONENT cli)
file(GLOB notices ${BATCHSCOPE_ARROW_DIR}/../pyarrow-*.dist-info/licenses/*.txt)
install(FILES ${notices} DESTINATION share/doc/batchscope/licences/arrow COMPONENT cli)
