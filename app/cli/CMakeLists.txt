add_executable(batchscope-cli
  check_command.cpp
  console.cpp
  convert_command.cpp
  decode_command.cpp
  diff_command.cpp
  findings_text.cpp
  info_command.cpp
  main.cpp
  pack_command.cpp
  plan_command.cpp
  positions_command.cpp
  rules_command.cpp
  sample_command.cpp
  selftest_command.cpp
  terminal.cpp)
batchscope_configure_target(batchscope-cli)
target_link_libraries(batchscope-cli PRIVATE batchscope_command_line)
