add_library(batchscope_widgets STATIC)
batchscope_add_folders(batchscope_widgets .)
batchscope_configure_qt_target(batchscope_widgets engine)
batchscope_precompile(batchscope_widgets
  <QAbstractItemView> <QApplication> <QBoxLayout> <QLabel> <QMouseEvent> <QPainter>)
target_link_libraries(batchscope_widgets
  PUBLIC batchscope_engine Qt6::Widgets
  PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg)

set(icons ${PROJECT_SOURCE_DIR}/resources/icons)
qt_add_resources(batchscope_widgets icons
  PREFIX /icons
  BASE ${icons}
  FILES ${icons}/batchscope.svg ${icons}/clean.svg ${icons}/error.svg ${icons}/info.svg
        ${icons}/unjudged.svg ${icons}/warning.svg)
