# A library, so that the window and the manual can ask which flags a command takes.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(batchscope_commands STATIC)
batchscope_add_sources(batchscope_commands ${sources})
batchscope_configure_library_part(batchscope_commands views)
target_link_libraries(batchscope_commands PUBLIC batchscope_command_line)

add_executable(batchscope-cli main.cpp)
batchscope_configure_target(batchscope-cli glue)
target_link_libraries(batchscope-cli PRIVATE batchscope_commands)
add_dependencies(batchscope-cli batchscope_layers)
