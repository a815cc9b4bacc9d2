# A library, so that the tests can drive the very window that the program shows.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(batchscope_window STATIC)
batchscope_add_sources(batchscope_window ${sources})
batchscope_configure_qt_target(batchscope_window glue)
batchscope_precompile(batchscope_window <QApplication> <QMainWindow>)
target_link_libraries(batchscope_window PUBLIC batchscope_widgets batchscope_commands)

file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*)
qt_add_resources(batchscope_window manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${manual})

add_executable(batchscope main.cpp)
batchscope_configure_qt_target(batchscope glue)
target_link_libraries(batchscope PRIVATE batchscope_window)
target_compile_definitions(batchscope PRIVATE BATCHSCOPE_APP_ID="${BATCHSCOPE_APP_ID}")
add_dependencies(batchscope batchscope_layers)
