find_package(CLI11 REQUIRED)

add_library(batchscope_command_line STATIC command_line.cpp program.cpp window_usage.cpp)
batchscope_configure_target(batchscope_command_line)
target_link_libraries(batchscope_command_line PUBLIC batchscope_engine PRIVATE CLI11::CLI11)
