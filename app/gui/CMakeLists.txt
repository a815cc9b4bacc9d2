# A library, so that the tests can drive the very window that the program shows.
add_library(batchscope_window STATIC
  bev_workspace.cpp
  carried_settings.cpp
  cli_command.cpp
  control_menu.cpp
  docks.cpp
  document.cpp
  figure_file.cpp
  file_dialogs.cpp
  help_dialogs.cpp
  inputs_panel.cpp
  intake_job.cpp
  job_runner.cpp
  main_window.cpp
  menus.cpp
  move_actions.cpp
  packing_workspace.cpp
  plan_workspace.cpp
  png_file.cpp
  positions_workspace.cpp
  preferences.cpp
  profiling_queries.cpp
  profiling_workspace.cpp
  read_input.cpp
  reading_order.cpp
  run_origin.cpp
  run_watcher.cpp
  run_workspace.cpp
  settle.cpp
  splitter_memory.cpp
  status_bar.cpp
  tensors_workspace.cpp
  trtllm_workspace.cpp
  welcome_page.cpp
  workspace.cpp
  workspace_menu.cpp
  workspace_tabs.cpp)
batchscope_configure_qt_target(batchscope_window)
target_link_libraries(batchscope_window PUBLIC batchscope_widgets batchscope_commands)

add_executable(batchscope main.cpp)
batchscope_configure_qt_target(batchscope)
target_link_libraries(batchscope PRIVATE batchscope_window)
target_compile_definitions(batchscope PRIVATE BATCHSCOPE_APP_ID="${BATCHSCOPE_APP_ID}")
add_dependencies(batchscope batchscope_layers)
