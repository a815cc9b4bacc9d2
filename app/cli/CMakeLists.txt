add_executable(batchscope-cli
  main.cpp
  pack_command.cpp
  sample_command.cpp
  selftest_command.cpp
  session.cpp
  terminal.cpp)
batchscope_configure_target(batchscope-cli)
target_link_libraries(batchscope-cli PRIVATE batchscope_command_line)
