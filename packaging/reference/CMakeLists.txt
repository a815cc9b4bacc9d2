add_executable(batchscope-reference)
batchscope_add_folders(batchscope-reference .)
batchscope_configure_target(batchscope-reference glue)
target_link_libraries(batchscope-reference PRIVATE batchscope_commands)
set_target_properties(batchscope-reference PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(pages ${BATCHSCOPE_REFERENCE_DIR}/docs/rules.md ${BATCHSCOPE_REFERENCE_DIR}/docs/flags.md)
add_custom_command(OUTPUT ${pages}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${BATCHSCOPE_REFERENCE_DIR}
  COMMAND batchscope-reference ${BATCHSCOPE_REFERENCE_DIR}
  DEPENDS batchscope-reference
  COMMENT "Writing the manual pages and the shell completions"
  VERBATIM)
add_custom_target(batchscope_reference ALL DEPENDS ${pages})

add_custom_target(docs COMMAND ${CMAKE_COMMAND} -E copy ${pages} ${PROJECT_SOURCE_DIR}/docs VERBATIM)
add_dependencies(docs batchscope_reference)
