# A library, so that the window and the manual can ask which flags a command takes.
add_library(batchscope_commands STATIC
  accuracy_command.cpp
  audit_command.cpp
  bev_command.cpp
  check_command.cpp
  commands.cpp
  console.cpp
  convert_command.cpp
  curves_command.cpp
  decode_command.cpp
  diff_command.cpp
  findings_text.cpp
  info_command.cpp
  latency_command.cpp
  pack_command.cpp
  plan_command.cpp
  positions_command.cpp
  profiling_input.cpp
  rules_command.cpp
  sample_command.cpp
  selftest_command.cpp
  terminal.cpp
  trtllm_command.cpp
  trtllm_text.cpp)
batchscope_configure_target(batchscope_commands)
target_link_libraries(batchscope_commands PUBLIC batchscope_command_line)

add_executable(batchscope-cli main.cpp)
batchscope_configure_target(batchscope-cli)
target_link_libraries(batchscope-cli PRIVATE batchscope_commands)
add_dependencies(batchscope-cli batchscope_layers)
