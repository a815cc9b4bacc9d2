# A library, so that the tests can drive the very window that the program shows.
add_library(batchscope_window STATIC
  bev_workspace.cpp
  docks.cpp
  document.cpp
  figure_file.cpp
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
  run_origin.cpp
  run_watcher.cpp
  run_workspace.cpp
  settle.cpp
  status_bar.cpp
  tensors_workspace.cpp
  trtllm_workspace.cpp
  welcome_page.cpp
  workspace.cpp)
batchscope_configure_qt_target(batchscope_window)
target_link_libraries(batchscope_window PUBLIC batchscope_widgets)

add_executable(batchscope main.cpp)
batchscope_configure_qt_target(batchscope)
target_link_libraries(batchscope PRIVATE batchscope_window batchscope_command_line)
